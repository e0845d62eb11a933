package dev.rankwire.pmi.protocol;

import dev.rankwire.pmi.protocol.LinkMessage.Challenge;
import dev.rankwire.pmi.protocol.LinkMessage.Hello;
import java.security.InvalidKeyException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.NoSuchAlgorithmException;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.X509EncodedKeySpec;
import java.util.HexFormat;
import javax.crypto.KeyAgreement;

/**
 * One end's half of an X25519 key agreement (RFC 7748), which never leaves its process. So a
 * recording of a link stays unreadable to whoever gets the credential later. The public key follows
 * the nonce of a greeting, after a space, where both proofs sign it.
 */
public final class KeyShare {
  private static final String ALGORITHM = "X25519";

  private final KeyPair keys;
  private final String suffix;

  public KeyShare() {
    try {
      keys = KeyPairGenerator.getInstance(ALGORITHM).generateKeyPair();
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("this JDK lacks " + ALGORITHM, e);
    }
    suffix = " " + HexFormat.of().formatHex(keys.getPublic().getEncoded());
  }

  public Hello addTo(Hello hello) {
    return new Hello(hello.version(), hello.attempt(), hello.pod(), hello.nonce() + suffix);
  }

  public Challenge addTo(Challenge challenge) {
    return new Challenge(challenge.version(), challenge.nonce() + suffix);
  }

  /** Throws {@link ProtocolException} unless the other end's nonce has a share too. */
  byte[] secretWith(String nonce) {
    try {
      byte[] other = HexFormat.of().parseHex(nonce.substring(nonce.indexOf(' ') + 1));
      KeyAgreement agreement = KeyAgreement.getInstance(ALGORITHM);
      agreement.init(keys.getPrivate());
      agreement.doPhase(
          KeyFactory.getInstance(ALGORITHM).generatePublic(new X509EncodedKeySpec(other)), true);
      return agreement.generateSecret();
    } catch (IllegalArgumentException | InvalidKeySpecException | InvalidKeyException e) {
      throw new ProtocolException("it offers no key for encryption: is it of an earlier release?");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("this JDK lacks " + ALGORITHM, e);
    }
  }
}
