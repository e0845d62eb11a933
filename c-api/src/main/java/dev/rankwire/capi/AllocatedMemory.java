package dev.rankwire.capi;

import dev.rankwire.os.Memory;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import mpi.Info;
import mpi.MPI;
import org.jspecify.annotations.Nullable;

/** What {@code MPI_Alloc_mem} has given out. Java programs have buffers and arenas for that. */
final class AllocatedMemory {
  private static final String HINT = "mpi_minimum_memory_alignment";

  /** A cache line. */
  private static final long LEAST_ALIGNMENT = 64;

  /** What {@code malloc} returned, by the aligned address. */
  private static final Map<Long, Long> BLOCKS = new ConcurrentHashMap<>();

  private AllocatedMemory() {}

  static long allocate(long bytes, Info info) {
    if (bytes < 0) {
      throw new MpiFailure(ErrorClass.ARG, "the size " + bytes + " is negative");
    }
    long alignment = alignmentOf(info == MPI.INFO_NULL ? null : info.get(HINT));
    long block = bytes + alignment < 0 ? 0 : Memory.malloc(bytes + alignment);
    if (block == 0) {
      throw new MpiFailure(ErrorClass.NO_MEM, "the system cannot give " + bytes + " bytes");
    }
    long address = (block + alignment - 1) & -alignment;
    BLOCKS.put(address, block);
    return address;
  }

  static void free(long address) {
    Long block = BLOCKS.remove(address);
    if (block != null) {
      Memory.free(block);
    } else if (address != 0) {
      throw new MpiFailure(
          ErrorClass.BASE, "0x%x is not from MPI_Alloc_mem, or was freed".formatted(address));
    }
  }

  private static long alignmentOf(@Nullable String hint) {
    if (hint == null) {
      return LEAST_ALIGNMENT;
    } else if (!hint.matches("\\d{1,18}") || Long.bitCount(Long.parseLong(hint)) != 1) {
      throw new MpiFailure(ErrorClass.INFO_VALUE, HINT + " is '" + hint + "', not a power of two");
    }
    return Math.max(Long.parseLong(hint), LEAST_ALIGNMENT);
  }
}
