package dev.rankwire.runtime.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.ArenaHolds;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.memory.ValueOrder;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The buffers that one rank has registered, by name. */
public final class RegisteredBuffers {
  private final Map<String, Region> buffers = new LinkedHashMap<>();

  /** Replaces any buffer of that name. */
  public void put(@Nullable String name, @Nullable Region region) {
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
    buffers.put(name, region);
  }

  /** Returns whether there was a buffer of that name. */
  public boolean remove(@Nullable String name) {
    return buffers.remove(name) != null;
  }

  /** Lets {@code work} read or write the buffers, whose arenas are held open meanwhile. */
  void access(Consumer<Map<String, Region>> work) {
    checkAlive();
    ArenaHolds.during(buffers.values(), () -> work.accept(buffers));
  }

  /** Throws unless a file has every buffer, at its length and of its type. It may have more. */
  void checkFits(CheckpointHeader header, Path file) {
    Map<String, CheckpointHeader.Entry> saved = new HashMap<>();
    header.entries().forEach(entry -> saved.put(entry.name(), entry));
    checkAlive();
    buffers.forEach((name, region) -> checkFits(name, region, saved.get(name), file));
  }

  /** A hold would refuse a closed arena too, but could not name its buffer. */
  private void checkAlive() {
    buffers.forEach(
        (name, region) -> {
          if (region.scope() != null && !region.scope().isAlive()) {
            throw new MpiFailure(ErrorClass.BUFFER, "the arena of \"" + name + "\" is closed");
          }
        });
  }

  private static void checkFits(
      String name, Region region, CheckpointHeader.@Nullable Entry entry, Path file) {
    char element = CheckpointHeader.letterOf(region);
    if (entry == null) {
      throw refusal(ErrorClass.ARG, file, "has no buffer named \"" + name + "\"");
    } else if (entry.bytes() != region.size()) {
      throw refusal(
          ErrorClass.COUNT,
          file,
          "has %d bytes for \"%s\", but the registered buffer has %d"
              .formatted(entry.bytes(), name, region.size()));
    } else if (entry.element() != element
        && !CheckpointHeader.isUntyped(entry.element())
        && !CheckpointHeader.isUntyped(element)) {
      throw refusal(ErrorClass.TYPE, file, "has values of another type for \"" + name + "\"");
    } else if (entry.bytes() > 0 && entry.order().conflictsWith(region.order())) {
      throw entry.order() == ValueOrder.FOREIGN
          ? refusal(
              ErrorClass.BUFFER,
              file,
              "has \"" + name + "\" from a ByteBuffer that was not in ByteOrder.nativeOrder()")
          : ValueOrder.needsNative("restoring the values of \"" + name + "\"");
    }
  }

  private static MpiFailure refusal(ErrorClass kind, Path file, String what) {
    return new MpiFailure(
        kind,
        "'" + file + "' " + what + ". Register what was saved, or start afresh in another folder.");
  }
}
