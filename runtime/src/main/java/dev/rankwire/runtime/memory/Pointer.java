package dev.rankwire.runtime.memory;

/**
 * A buffer as C gives it: an address, with no bounds and no lifetime. Address 0 is MPI_BOTTOM, from
 * which displacements are absolute addresses. A call reads the address and keeps no pointer, so one
 * may be set anew for each call.
 */
public final class Pointer {
  /** Nothing is mapped in the first page, so data there comes from a null pointer. */
  public static final long LOWEST_ADDRESS = 4096;

  private long address;

  public Pointer set(long to) {
    address = to;
    return this;
  }

  public long address() {
    return address;
  }
}
