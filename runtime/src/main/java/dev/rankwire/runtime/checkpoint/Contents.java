package dev.rankwire.runtime.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Element;
import dev.rankwire.runtime.memory.Region;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The buffers that one rank has registered, by name. */
public final class Contents {
  private static final char UNTYPED = Header.letterOf(Element.BYTE);

  private final Map<String, Region> buffers = new LinkedHashMap<>();

  /** Replaces any buffer of that name. */
  public void put(@Nullable String name, @Nullable Object buffer) {
    if (name == null
        || name.isEmpty()
        || !UTF_8.newEncoder().canEncode(name)
        || name.getBytes(UTF_8).length > Header.MAX_NAME_BYTES) {
      throw new MpiFailure(
          ErrorClass.ARG,
          "a buffer's name must be from 1 to " + Header.MAX_NAME_BYTES + " bytes of UTF-8");
    } else if (buffers.size() == Header.MAX_ENTRIES && !buffers.containsKey(name)) {
      throw new MpiFailure(
          ErrorClass.ARG, "a rank may register at most " + Header.MAX_ENTRIES + " buffers");
    }
    Region region = buffer == null ? null : Region.of(buffer);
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

  /** The buffers, unless one is gone: a copy would then move nothing, and say nothing. */
  Map<String, Region> alive() {
    buffers.forEach(
        (name, region) -> {
          if (!region.isAlive()) {
            throw new MpiFailure(ErrorClass.BUFFER, "the arena of \"" + name + "\" is closed");
          }
        });
    return buffers;
  }

  /** Throws unless a file has every buffer, at its length and of its type. It may have more. */
  void checkFits(Header header, Path file) {
    Map<String, Header.Entry> saved = new HashMap<>();
    header.entries().forEach(entry -> saved.put(entry.name(), entry));
    alive().forEach((name, region) -> checkFits(name, region, saved.get(name), file));
  }

  private static void checkFits(
      String name, Region region, Header.@Nullable Entry entry, Path file) {
    char element = Header.letterOf(region.element());
    if (entry == null) {
      throw refusal(ErrorClass.ARG, file, "has no buffer named \"" + name + "\"");
    } else if (entry.bytes() != region.size()) {
      throw refusal(
          ErrorClass.COUNT,
          file,
          "has %d bytes for \"%s\", but the registered buffer has %d"
              .formatted(entry.bytes(), name, region.size()));
    } else if (entry.element() != element && entry.element() != UNTYPED && element != UNTYPED) {
      throw refusal(ErrorClass.TYPE, file, "has values of another type for \"" + name + "\"");
    }
  }

  private static MpiFailure refusal(ErrorClass kind, Path file, String what) {
    return new MpiFailure(
        kind,
        "'" + file + "' " + what + ". Register what was saved, or start afresh in another folder.");
  }
}
