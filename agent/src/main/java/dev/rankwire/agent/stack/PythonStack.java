package dev.rankwire.agent.stack;

import static dev.rankwire.agent.stack.PythonLayout.NONE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_32LE;

import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.util.Optional;

/**
 * Reads a Python thread's function and line from the interpreter's memory. The thread is not
 * stopped, so any pointer may be stale: each walk and each length has a limit.
 */
final class PythonStack {
  private static final int MAX_LINKS = 1000;
  private static final int MAX_OBJECT_BYTES = 1 << 20;

  // The offsets that all versions share.
  private static final int NEXT_THREAD = 8;
  private static final int LENGTH = 16;
  private static final int BYTES = 32;
  private static final int STRING_STATE = 32;

  /** A frame with this owner or a later one stands for C code. */
  private static final int OWNED_BY_C = 3;

  private final PythonLayout layout;
  private final ProcessMemory memory;

  private PythonStack(PythonLayout layout, ProcessMemory memory) {
    this.layout = layout;
    this.memory = memory;
  }

  /** As in {@code exchange (halo.py:41)}. Empty if the thread runs no Python that can be read. */
  static Optional<String> siteOf(Sighting seen, int pid, int thread, ProcessMemory memory) {
    Optional<PythonLayout> layout = PythonLayout.of(seen.interpreter());
    if (layout.isEmpty() || (thread != pid && layout.get().threadId() == NONE)) {
      return Optional.empty();
    }
    try {
      PythonStack stack = new PythonStack(layout.get(), memory);
      return stack.siteIn(stack.stateOf(seen.runtime(), thread));
    } catch (IOException | BufferUnderflowException stale) {
      return Optional.empty();
    }
  }

  /** Where threads have no ids, the main thread, which is the last in the list. */
  private long stateOf(long runtime, int thread) throws IOException {
    long interpreter = memory.longAt(runtime + layout.interpreter());
    long state = memory.longAt(interpreter + layout.threads());
    for (int link = 0; link < MAX_LINKS; link++) {
      long next = memory.longAt(state + NEXT_THREAD);
      if (layout.threadId() == NONE
          ? next == 0
          : memory.longAt(state + layout.threadId()) == thread) {
        return state;
      }
      state = next;
    }
    throw new IOException("the list of threads has no end");
  }

  /** The innermost frame outside the installed packages, or else the innermost. */
  private Optional<String> siteIn(long state) throws IOException {
    long frame = memory.longAt(state + layout.frame());
    if (layout.inCframe() != NONE) {
      frame = memory.longAt(frame + layout.inCframe());
    }
    Optional<String> innermost = Optional.empty();
    for (int link = 0; link < MAX_LINKS && frame != 0; link++) {
      int owner = layout.frames().owner();
      if (owner == NONE || memory.read(frame + owner, 1).get() < OWNED_BY_C) {
        // From 3.14 the low bits are a tag.
        long code = memory.longAt(frame + layout.frames().code()) & ~7L;
        String file = stringAt(code + layout.code().file());
        if (!file.contains("/lib/python3") && !file.startsWith("<frozen")) {
          return Optional.of(describe(frame, code, file));
        } else if (innermost.isEmpty()) {
          innermost = Optional.of(describe(frame, code, file));
        }
      }
      frame = memory.longAt(frame + layout.frames().previous());
    }
    return innermost;
  }

  private String describe(long frame, long code, String file) throws IOException {
    long instruction = frame + layout.frames().instruction();
    long offset =
        layout.minor() >= 11
            ? memory.longAt(instruction) - (code + layout.code().instructions())
            : memory.intAt(instruction) * (layout.minor() == 10 ? 2L : 1L);
    long table = memory.longAt(code + layout.code().lineTable());
    int line =
        memory.intAt(code + layout.code().firstLine())
            + PythonLineTable.linesTo(
                layout.minor(), memory.read(table + BYTES, lengthOf(table)), offset);
    return "%s (%s:%d)"
        .formatted(
            stringAt(code + layout.code().name()), file.substring(file.lastIndexOf('/') + 1), line);
  }

  private String stringAt(long pointer) throws IOException {
    long string = memory.longAt(pointer);
    int state = memory.intAt(string + STRING_STATE);
    int width = (state >> 2) & 7;
    boolean ascii = (state & 64) != 0;
    byte[] bytes = memory.read(string + layout.characters(ascii), lengthOf(string) * width).array();
    return switch (width) {
      case 1 -> new String(bytes, ISO_8859_1);
      case 2 -> new String(bytes, UTF_16LE);
      case 4 -> new String(bytes, UTF_32LE);
      default -> throw new IOException("no string is at " + string);
    };
  }

  private int lengthOf(long object) throws IOException {
    long length = memory.longAt(object + LENGTH);
    if (length < 0 || length > MAX_OBJECT_BYTES) {
      throw new IOException("no object is at " + object);
    }
    return (int) length;
  }
}
