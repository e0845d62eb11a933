package dev.rankwire.pmi.protocol;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.spec.IvParameterSpec;

/**
 * One direction of one connection between agents, under ChaCha20-Poly1305 (RFC 8439). As in TLS
 * 1.3, the nonce is the message's number, so one that is altered, repeated, left out or out of
 * order does not decrypt. The key serves no other direction or connection: see {@link
 * Handshake#ciphers}.
 */
public final class LinkCipher {
  /** How much longer encryption makes a message. */
  public static final int TAG_BYTES = 16;

  static final String KEY_ALGORITHM = "ChaCha20";
  static final int KEY_BYTES = 32;

  /** AES-GCM is three times slower without the optimizing compiler, which agents do not run. */
  private static final String ALGORITHM = "ChaCha20-Poly1305";

  private static final int NONCE_BYTES = 12;

  private final SecretKey key;
  private long messages;

  LinkCipher(SecretKey key) {
    this.key = key;
  }

  public byte[] encrypt(byte[] message) {
    return apply(Cipher.ENCRYPT_MODE, message);
  }

  /** Throws {@link ProtocolException} unless these are the bytes that were encrypted next. */
  public byte[] decrypt(byte[] encrypted) {
    return apply(Cipher.DECRYPT_MODE, encrypted);
  }

  private byte[] apply(int mode, byte[] bytes) {
    byte[] nonce =
        ByteBuffer.allocate(NONCE_BYTES).putLong(NONCE_BYTES - Long.BYTES, messages++).array();
    try {
      // Not kept, since pod 0 has two of these for each pod, and most are idle.
      Cipher cipher = Cipher.getInstance(ALGORITHM);
      cipher.init(mode, key, new IvParameterSpec(nonce));
      return cipher.doFinal(bytes);
    } catch (AEADBadTagException e) {
      throw new ProtocolException("a message was altered on its way, or was not encrypted");
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this JDK lacks " + ALGORITHM, e);
    }
  }
}
