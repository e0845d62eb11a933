package dev.rankwire.pmi.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.HexFormat;
import javax.crypto.KDF;
import javax.crypto.Mac;
import javax.crypto.SecretKey;
import javax.crypto.spec.HKDFParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** The secret that one attempt's agents and the server share. It never crosses the network. */
public final class Credential {
  private static final int MIN_LENGTH = 32;
  private static final String ALGORITHM = "HmacSHA256";
  private static final String DERIVATION = "HKDF-SHA256";

  private final String text;

  private Credential(String text) {
    this.text = text;
  }

  public static Credential generate() {
    byte[] random = new byte[32];
    new SecureRandom().nextBytes(random);
    return new Credential(HexFormat.of().formatHex(random));
  }

  /** Reads what {@link #text} wrote. White space around it is ignored. */
  public static Credential parse(String text) {
    String stripped = text.strip();
    if (stripped.length() < MIN_LENGTH) {
      throw new IllegalArgumentException("a credential has at least " + MIN_LENGTH + " characters");
    }
    return new Credential(stripped);
  }

  public String text() {
    return text;
  }

  /** A 32-byte code for {@code message} that only a holder of this credential can compute. */
  public byte[] sign(byte[] message) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec(text.getBytes(UTF_8), ALGORITHM));
      return mac.doFinal(message);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this JDK lacks " + ALGORITHM, e);
    }
  }

  /** A key for a {@link LinkCipher} that tells nothing of any other, or of a code (RFC 5869). */
  SecretKey deriveKey(byte[] secret, byte[] salt, String purpose) {
    try {
      return KDF.getInstance(DERIVATION)
          .deriveKey(
              LinkCipher.KEY_ALGORITHM,
              HKDFParameterSpec.ofExtract()
                  .addIKM(text.getBytes(UTF_8))
                  .addIKM(secret)
                  .addSalt(salt)
                  .thenExpand(purpose.getBytes(UTF_8), LinkCipher.KEY_BYTES));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this JDK lacks " + DERIVATION, e);
    }
  }

  @Override
  public String toString() {
    return "(a credential)";
  }
}
