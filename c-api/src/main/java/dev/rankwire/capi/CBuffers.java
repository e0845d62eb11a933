package dev.rankwire.capi;

import static dev.rankwire.capi.Abi.MPI_IN_PLACE;

import dev.rankwire.runtime.memory.Pointer;
import mpi.MPI;

/** Turns a C pointer into a buffer that the runtime takes. */
final class CBuffers {
  private CBuffers() {}

  static Object of(long address) {
    return address == MPI_IN_PLACE ? MPI.IN_PLACE : new Pointer().set(address);
  }
}
