package dev.rankwire.os;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Walks copies of a process's stacks, by the call frame information in its files. */
public final class Unwinder {
  private static final int MAX_FRAMES = 256;

  /**
   * A thread at one moment.
   *
   * @param registers those that are known, by DWARF's numbers
   * @param start the address from which {@code stack} was copied
   */
  public record Snapshot(long pc, Map<Integer, Long> registers, long start, MemorySegment stack) {}

  private final ProcessSymbols symbols;
  private final Elfutils libdw;
  private final MemorySegment word;
  private final MemorySegment flag;
  private final long onFrame;
  private final List<Long> frames = new ArrayList<>();
  private Snapshot thread = new Snapshot(0, Map.of(), 0, MemorySegment.NULL);

  /** It lasts until {@code symbols} is closed, which can have only one. */
  public Unwinder(ProcessSymbols symbols) {
    this.symbols = symbols;
    libdw = symbols.library();
    Arena arena = symbols.arena();
    word = arena.allocate(JAVA_LONG);
    flag = arena.allocate(JAVA_BYTE);
    onFrame = Elfutils.pointerTo((frame, _, _) -> addFrame(frame), arena);
    // A Dwfl_Thread_Callbacks. The library is told of one thread, whose number is 1.
    MemorySegment callbacks =
        arena.allocateFrom(
            JAVA_LONG,
            Elfutils.pointerTo((_, _, _) -> 1, arena),
            0,
            Elfutils.pointerTo((_, address, into) -> read(address, into), arena),
            Elfutils.pointerTo((state, _, _) -> setRegisters(state), arena),
            0,
            0);
    symbols.call("dwfl_attach_state", 0, 1, callbacks.address(), 0);
  }

  /** An address inside each frame's instruction, innermost first, as far as the copy reaches. */
  public List<Long> walk(Snapshot snapshot) {
    thread = snapshot;
    frames.clear();
    symbols.call("dwfl_getthread_frames", 1, onFrame, 0);
    return List.copyOf(frames);
  }

  private long read(long address, long into) {
    long offset = address - thread.start();
    if (offset < 0 || offset > thread.stack().byteSize() - Long.BYTES) {
      return 0;
    }
    Pointers.writeLong(into, thread.stack().get(JAVA_LONG_UNALIGNED, offset));
    return 1;
  }

  private long setRegisters(long state) {
    thread
        .registers()
        .forEach(
            (number, value) -> {
              word.set(JAVA_LONG, 0, value);
              libdw.call("dwfl_thread_state_registers", state, number, 1, word.address());
            });
    libdw.call("dwfl_thread_state_register_pc", state, thread.pc());
    return 1;
  }

  /** Returns 0 to go on. */
  private long addFrame(long frame) {
    if ((byte) libdw.call("dwfl_frame_pc", frame, word.address(), flag.address()) == 0) {
      return 1;
    }
    boolean returnAddress = flag.get(JAVA_BYTE, 0) == 0;
    frames.add(word.get(JAVA_LONG, 0) - (returnAddress ? 1 : 0));
    return frames.size() < MAX_FRAMES ? 0 : 1;
  }
}
