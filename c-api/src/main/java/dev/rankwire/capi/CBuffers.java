package dev.rankwire.capi;

import static dev.rankwire.capi.Abi.MPI_BOTTOM;
import static dev.rankwire.capi.Abi.MPI_IN_PLACE;

import dev.rankwire.os.Futex;
import dev.rankwire.runtime.jit.CompilationRoot;
import dev.rankwire.runtime.memory.Pointer;
import java.lang.invoke.VarHandle;
import mpi.MPI;
import org.jspecify.annotations.Nullable;

/** Turns a C pointer into a buffer that the runtime takes. */
final class CBuffers {
  /** GPU drivers reserve addresses in aligned blocks of 2 MiB, which hold nothing else. */
  private static final int BLOCK_BITS = 21;

  private static final int RECENT_BITS = 8;

  /** As a factor, it spreads aligned addresses evenly over the highest bits. */
  private static final long GOLDEN_RATIO = 0x9e37_79b9_7f4a_7c15L;

  /**
   * The blocks in which a pointer proved readable, each plus 1, since asking the kernel costs as
   * much as a message. A race between threads only makes one ask again.
   */
  private static final long[] READABLE = new long[4096];

  /**
   * Pointers that calls have used lately, which are never set again. Those that are sent from have
   * a table of their own, since the runtime takes one object for both buffers to mean "in place".
   */
  private static final @Nullable Pointer[] SOURCES = new Pointer[1 << RECENT_BITS];

  private static final @Nullable Pointer[] TARGETS = new Pointer[1 << RECENT_BITS];

  private CBuffers() {}

  static Object of(long address) {
    return find(TARGETS, address);
  }

  static Object source(long address) {
    return address == MPI_IN_PLACE ? MPI.IN_PLACE : find(SOURCES, address);
  }

  /** For memory that a call takes whole, with no datatype. The call itself deals with NULL. */
  static void checkReadable(long address, long bytes) {
    if (bytes > 0 && address != MPI_BOTTOM && !isReadable(address)) {
      Pointer.checkData(address);
    }
  }

  private static Object find(@Nullable Pointer[] recent, long address) {
    int place = (int) ((address * GOLDEN_RATIO) >>> (Long.SIZE - RECENT_BITS));
    Pointer pointer = recent[place];
    return pointer != null && pointer.address() == address ? pointer : make(recent, place, address);
  }

  @CompilationRoot
  private static Object make(@Nullable Pointer[] recent, int place, long address) {
    if (address == MPI_IN_PLACE) {
      return MPI.IN_PLACE;
    } else if (address != MPI_BOTTOM && !isReadable(address)) {
      return new Pointer().setUnreadable(address);
    }
    Pointer pointer = new Pointer().set(address);
    // Another thread that finds it in the table must find it set.
    VarHandle.releaseFence();
    recent[place] = pointer;
    return pointer;
  }

  private static boolean isReadable(long address) {
    long block = address >>> BLOCK_BITS;
    int place = (int) block & (READABLE.length - 1);
    if (READABLE[place] != block + 1) {
      if (!Futex.isReadable(address)) {
        return false;
      }
      READABLE[place] = block + 1;
    }
    return true;
  }
}
