package dev.rankwire.runtime.transport;

import dev.rankwire.runtime.bootstrap.KernelRandom;
import java.util.HexFormat;

/**
 * What the ranks of one process group share, and nobody else knows in full.
 *
 * @param group the process group's id: the key's first 8 bytes, made nonzero. It is not secret.
 */
public record JobSecret(long group, HmacKey key) {
  public static JobSecret generate() {
    return parse(HexFormat.of().formatHex(KernelRandom.bytes(Long.BYTES + HmacKey.MAC_BYTES)));
  }

  /** Reads what {@link #format} wrote. */
  public static JobSecret parse(String hex) {
    return new JobSecret(
        HexFormat.fromHexDigitsToLong(hex, 0, 2 * Long.BYTES) | 1, HmacKey.parse(hex));
  }

  public String format() {
    return key.format();
  }
}
