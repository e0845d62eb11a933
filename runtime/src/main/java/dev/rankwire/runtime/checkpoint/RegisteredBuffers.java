package dev.rankwire.runtime.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.ArenaHolds;
import dev.rankwire.runtime.memory.Region;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The buffers that one rank has registered, by name. */
public final class RegisteredBuffers {
  private final Map<String, RegisteredBuffer> buffers = new LinkedHashMap<>();

  /** Replaces any buffer of that name. {@code as} says what the buffer holds. */
  public void put(
      @Nullable String name, @Nullable Region region, Function<Region, RegisteredBuffer> as) {
    if (name == null
        || name.isEmpty()
        || !UTF_8.newEncoder().canEncode(name)
        || name.getBytes(UTF_8).length > CheckpointHeader.MAX_NAME_BYTES) {
      throw new MpiFailure(
          ErrorClass.ARG,
          "a buffer's name must be from 1 to "
              + CheckpointHeader.MAX_NAME_BYTES
              + " bytes of UTF-8");
    } else if (buffers.size() == CheckpointHeader.MAX_ENTRIES && !buffers.containsKey(name)) {
      throw new MpiFailure(
          ErrorClass.ARG,
          "a rank may register at most " + CheckpointHeader.MAX_ENTRIES + " buffers");
    }
    if (region == null || region.isReadOnly()) {
      throw new MpiFailure(
          ErrorClass.BUFFER, "\"" + name + "\" is null or read-only, so it cannot be restored");
    }
    buffers.put(name, as.apply(region));
  }

  /** Returns whether there was a buffer of that name. */
  public boolean remove(@Nullable String name) {
    return buffers.remove(name) != null;
  }

  Map<String, RegisteredBuffer> all() {
    return Collections.unmodifiableMap(buffers);
  }

  /** The blocks and shared values, in an order that is the same on all ranks. */
  SortedMap<String, RegisteredBuffer> global() {
    SortedMap<String, RegisteredBuffer> global = new TreeMap<>(buffers);
    global.values().removeIf(buffer -> !buffer.isGlobal());
    return global;
  }

  /** Lets {@code work} read or write the buffers, whose arenas are held open meanwhile. */
  void access(Runnable work) {
    checkAlive();
    ArenaHolds.during(buffers.values().stream().map(RegisteredBuffer::region).toList(), work);
  }

  /** A hold would refuse a closed arena too, but could not name its buffer. */
  void checkAlive() {
    buffers.forEach(
        (name, buffer) -> {
          Region region = buffer.region();
          if (region.scope() != null && !region.scope().isAlive()) {
            throw new MpiFailure(ErrorClass.BUFFER, "the arena of \"" + name + "\" is closed");
          }
        });
  }
}
