package dev.rankwire.runtime.memory;

import dev.rankwire.os.Futex;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;

/**
 * A buffer as C gives it: an address, with no bounds and no lifetime. Address 0 is MPI_BOTTOM, from
 * which displacements are absolute addresses. A call reads the address and keeps no pointer, so one
 * may be set anew for each call.
 */
public final class Pointer {
  /** Nothing is mapped in the first page, so data there comes from a null pointer. */
  public static final long LOWEST_ADDRESS = 4096;

  private long address;

  private boolean readable;

  public Pointer set(long to) {
    address = to;
    readable = to < 0 || to >= LOWEST_ADDRESS;
    return this;
  }

  /**
   * For an address with no memory that the process can read, such as a GPU's. A call takes it if it
   * has no data there, or if its datatype leads to memory that can be read.
   */
  public Pointer setUnreadable(long to) {
    address = to;
    readable = false;
    return this;
  }

  boolean isReadable() {
    return readable;
  }

  /** Checks the lowest address of a call's data, for a pointer that is not readable itself. */
  public static void checkData(long address) {
    if (address < LOWEST_ADDRESS) {
      throw new MpiFailure(
          ErrorClass.BUFFER,
          "the buffer is a null pointer or MPI_BOTTOM, but the datatype's displacements are no addresses");
    } else if (!Futex.isReadable(address)) {
      throw new MpiFailure(
          ErrorClass.BUFFER,
          ("the buffer at 0x%x is not in the host's memory. If it is on a GPU, copy the data to the"
                  + " host first, or use a GPU-aware MPI library")
              .formatted(address));
    }
  }

  public long address() {
    return address;
  }
}
