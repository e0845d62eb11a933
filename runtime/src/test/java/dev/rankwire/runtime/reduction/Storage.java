package dev.rankwire.runtime.reduction;

import dev.rankwire.runtime.memory.Element;
import dev.rankwire.runtime.memory.Layout;
import dev.rankwire.runtime.memory.Region;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Random;

/** The kinds of memory that a stream of bytes can lie in. */
public enum Storage {
  ARRAY,
  ARRAY_AT_OFFSET,
  BYTE_ARRAY,
  NATIVE,
  STRIDED;

  /** Runs of 24 bytes, 40 bytes apart, as a derived datatype would have them. */
  private static final class Strided implements Layout {
    private static final int RUN = 24;
    private static final int STRIDE = 40;

    @Override
    public void pack(Region buffer, long streamOffset, long toAddress, long length) {
      move(buffer, streamOffset, toAddress, length, true);
    }

    @Override
    public void unpack(Region buffer, long streamOffset, long fromAddress, long length) {
      move(buffer, streamOffset, fromAddress, length, false);
    }

    private static void move(Region buffer, long start, long address, long length, boolean read) {
      for (long at = start; at < start + length; ) {
        long run = Math.min(RUN - at % RUN, start + length - at);
        if (read) {
          buffer.readRaw(at / RUN * STRIDE + at % RUN, address + at - start, run);
        } else {
          buffer.writeRaw(at / RUN * STRIDE + at % RUN, address + at - start, run);
        }
        at += run;
      }
    }
  }

  public static Storage any(Random random) {
    return values()[random.nextInt(values().length)];
  }

  /** A new region that holds {@code content}, whose length is a whole number of elements. */
  public Region hold(byte[] content, Element element) {
    int length = content.length / element.bytes();
    Region region =
        switch (this) {
          case ARRAY -> Region.of(element.newArray(length));
          case ARRAY_AT_OFFSET ->
              Region.of(element.newArray(length + 3)).slice(3L * element.bytes(), content.length);
          case BYTE_ARRAY -> Region.of(new byte[content.length]);
          case NATIVE -> Region.of(allocate(content.length));
          case STRIDED ->
              Region.of(element.newArray(2 * length)).select(0, new Strided(), content.length);
        };
    Region.of(content).copyTo(0, region, 0, content.length);
    return region;
  }

  public static byte[] content(Region region) {
    byte[] content = new byte[(int) region.size()];
    region.copyTo(0, Region.of(content), 0, content.length);
    return content;
  }

  private static MemorySegment allocate(int bytes) {
    return Arena.ofAuto().allocate(bytes);
  }
}
