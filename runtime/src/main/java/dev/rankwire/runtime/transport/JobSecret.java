package dev.rankwire.runtime.transport;

import dev.rankwire.runtime.bootstrap.Bootstrap;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * A random key that rank 0 draws and shares through the key space. Only one attempt of one job can
 * read that, so knowing the key proves both.
 */
public final class JobSecret {
  public static final int PROOF_BYTES = 32;

  private static final String KEY = "rankwire-secret";
  private static final String ALGORITHM = "HmacSHA256";

  private final byte[] key;

  private JobSecret(byte[] key) {
    this.key = key;
  }

  /** Collective: every rank of the job calls it, and it costs one fence. */
  public static JobSecret agree(Bootstrap bootstrap) {
    if (bootstrap.rank() == 0) {
      bootstrap.put(KEY, draw().format());
    }
    bootstrap.fence();
    String hex = bootstrap.get(KEY);
    if (hex == null) {
      throw new TransportException("rank 0 published no job secret: is it a Rankwire program?");
    }
    return parse(hex);
  }

  /** A secret that nobody shares yet. */
  public static JobSecret draw() {
    return new JobSecret(randomBytes(Long.BYTES + PROOF_BYTES));
  }

  /** Throws {@link IllegalArgumentException} unless it is hexadecimal. */
  public static JobSecret parse(String hex) {
    return new JobSecret(HexFormat.of().parseHex(hex));
  }

  public String format() {
    return HexFormat.of().formatHex(key);
  }

  /** The first bytes are no secret: they name the process group, and are never zero. */
  public long group() {
    return ByteBuffer.wrap(key).getLong() | 1;
  }

  /** Bytes from the kernel's generator, which starts far sooner than a security provider. */
  public static byte[] randomBytes(int count) {
    try (InputStream random = new FileInputStream("/dev/urandom")) {
      return random.readNBytes(count);
    } catch (IOException e) {
      throw new TransportException("cannot read /dev/urandom: " + e.getMessage(), e);
    }
  }

  /** A code over the parts that only a holder of the key can compute. */
  public byte[] prove(byte[]... parts) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec(key, ALGORITHM));
      for (byte[] part : parts) {
        mac.update(part);
      }
      return mac.doFinal();
    } catch (GeneralSecurityException e) {
      throw new TransportException("this JDK has no " + ALGORITHM, e);
    }
  }
}
