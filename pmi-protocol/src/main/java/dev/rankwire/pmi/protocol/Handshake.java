package dev.rankwire.pmi.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.pmi.protocol.LinkMessage.Challenge;
import dev.rankwire.pmi.protocol.LinkMessage.Hello;
import dev.rankwire.pmi.protocol.LinkMessage.Proof;
import java.io.ByteArrayOutputStream;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;

/**
 * How both ends of a link prove that they hold the attempt's credential: hello, challenge, the
 * caller's proof, the answerer's proof. A proof signs the side, both greetings and the channel's
 * binding, so it is worthless on any other connection, and a relay that ends TLS cannot pass it on.
 */
public final class Handshake {
  public static final int VERSION = 2;

  /** From this version on, the server can tell an agent to stop, and hears when it has. */
  public static final int STOP_VERSION = 2;

  /** The label under which both ends derive a TLS session's binding (RFC 9266). */
  public static final String BINDING_LABEL = "EXPORTER-Channel-Binding";

  public static final int BINDING_BYTES = 32;

  /** For a caller to prove itself: long enough for a thousand agents that call at once. */
  public static final Duration TIME_LIMIT = Duration.ofSeconds(30);

  private static final SecureRandom RANDOM = new SecureRandom();

  /** Which end a proof comes from. */
  public enum Side {
    CALLER,
    ANSWERER
  }

  /** For all that one end says after the proofs, and for all that it hears. */
  public record Ciphers(LinkCipher outgoing, LinkCipher incoming) {}

  private final Credential credential;
  private final Hello hello;
  private final Challenge challenge;
  private final byte[] transcript;

  /** {@code binding} is empty on the link to pod 0, which has {@link #ciphers} in place of TLS. */
  public Handshake(Credential credential, Hello hello, Challenge challenge, byte[] binding) {
    this.credential = credential;
    this.hello = hello;
    this.challenge = challenge;
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    all.writeBytes(LinkCodec.encode(hello));
    all.writeBytes(LinkCodec.encode(challenge));
    all.writeBytes(binding);
    transcript = all.toByteArray();
  }

  public static Hello hello(AttemptId attempt, int pod) {
    return new Hello(VERSION, attempt, pod, nonce());
  }

  /** Accepts a caller of any release, in the newest version that both know. */
  public static Challenge challenge(Hello hello, JobShape shape) {
    if (hello.version() < 1) {
      throw new ProtocolException("there is no protocol version " + hello.version());
    }
    if (hello.pod() < 0 || hello.pod() >= shape.pods()) {
      throw new ProtocolException("the attempt has no pod " + hello.pod());
    }
    return new Challenge(Math.min(VERSION, hello.version()), nonce());
  }

  public Proof proofOf(Side side) {
    ByteArrayOutputStream signed = new ByteArrayOutputStream();
    signed.writeBytes(side.name().getBytes(UTF_8));
    signed.writeBytes(transcript);
    return new Proof(HexFormat.of().formatHex(credential.sign(signed.toByteArray())));
  }

  /** Throws {@link ProtocolException} unless {@code message} is that side's proof. */
  public void verify(Side side, LinkMessage message) {
    if (!(message instanceof Proof(String code))
        || !MessageDigest.isEqual(proofOf(side).code().getBytes(UTF_8), code.getBytes(UTF_8))) {
      throw new ProtocolException("the two ends do not hold the same credential");
    }
  }

  /**
   * The keys come from the credential, both ends' shares and both greetings, so whoever relays the
   * proofs still cannot read or write. Each end asks once: new ciphers would count from 0 again.
   *
   * @param share the one that was added to this end's greeting
   */
  public Ciphers ciphers(Side own, KeyShare share) {
    boolean calls = own == Side.CALLER;
    byte[] secret = share.secretWith(calls ? challenge.nonce() : hello.nonce());
    return new Ciphers(
        cipherOf(own, secret), cipherOf(calls ? Side.ANSWERER : Side.CALLER, secret));
  }

  private LinkCipher cipherOf(Side sender, byte[] secret) {
    return new LinkCipher(
        credential.deriveKey(secret, transcript, "rankwire link from " + sender.name()));
  }

  private static String nonce() {
    byte[] bytes = new byte[16];
    RANDOM.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }
}
