package dev.rankwire.runtime.collective;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.memory.Element;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.reduction.Storage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;

/** One rank's part in one collective: its buffers, what they must hold afterwards, and its call. */
final class RankCase {
  private static final class Buffer {
    Region region;
    byte[] before;
    byte[] after;
  }

  private final String name;
  private final Element element;
  private final Random random;
  private final List<Buffer> buffers = new ArrayList<>();
  private Function<Collectives, Schedule> call;

  RankCase(String name, Element element, Random random) {
    this.name = name;
    this.element = element;
    this.random = random;
  }

  /** A buffer that must stay as it is. */
  Region input(byte[] content) {
    return buffer(content, content);
  }

  Region output(byte[] expected) {
    return buffer(new byte[expected.length], expected);
  }

  Region buffer(byte[] before, byte[] after) {
    Buffer buffer = new Buffer();
    buffer.region = Storage.any(random).hold(before, element);
    buffer.before = before;
    buffer.after = after;
    buffers.add(buffer);
    return buffer.region;
  }

  void calls(Function<Collectives, Schedule> collective) {
    call = collective;
  }

  Schedule prepare(Collectives collectives) {
    return call.apply(collectives);
  }

  void refill() {
    for (Buffer buffer : buffers) {
      Region.of(buffer.before).copyTo(0, buffer.region, 0, buffer.before.length);
    }
  }

  void verify() {
    for (Buffer buffer : buffers) {
      assertThat(Arrays.mismatch(Storage.content(buffer.region), buffer.after))
          .as("first wrong byte in buffer %d of %s", buffers.indexOf(buffer), name)
          .isEqualTo(-1);
    }
  }
}
