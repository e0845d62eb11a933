package dev.rankwire.runtime.transport;

import java.security.GeneralSecurityException;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** A key that two processes share, and authenticate each other with. */
public final class HmacKey {
  public static final int MAC_BYTES = 32;

  private static final String ALGORITHM = "HmacSHA256";

  private final byte[] key;

  private HmacKey(byte[] key) {
    this.key = key;
  }

  /** Throws {@link IllegalArgumentException} unless the text is hexadecimal. */
  static HmacKey parse(String hex) {
    return new HmacKey(HexFormat.of().parseHex(hex));
  }

  String format() {
    return HexFormat.of().formatHex(key);
  }

  /** The message authentication code of the parts, in this order. */
  public byte[] mac(byte[]... parts) {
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
