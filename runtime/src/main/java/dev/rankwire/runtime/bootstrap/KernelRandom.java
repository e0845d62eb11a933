package dev.rankwire.runtime.bootstrap;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** Random bytes from the kernel, which a starting rank gets far sooner than from SecureRandom. */
public final class KernelRandom {
  private KernelRandom() {}

  public static byte[] bytes(int count) {
    try (InputStream random = new FileInputStream("/dev/urandom")) {
      return random.readNBytes(count);
    } catch (IOException e) {
      throw new MpiFailure(
          ErrorClass.OTHER, "cannot read /dev/urandom: " + OpenFileLimit.explain(e), e);
    }
  }

  public static long nextLong() {
    return ByteBuffer.wrap(bytes(Long.BYTES)).getLong();
  }
}
