package dev.rankwire.capi;

import static dev.rankwire.capi.Abi.MPI_F_ERROR;
import static dev.rankwire.capi.Abi.MPI_F_SOURCE;
import static dev.rankwire.capi.Abi.MPI_F_STATUS_SIZE;
import static dev.rankwire.capi.Abi.MPI_F_TAG;
import static dev.rankwire.capi.Abi.MPI_STATUSES_IGNORE;
import static dev.rankwire.capi.Abi.MPI_STATUS_IGNORE;
import static dev.rankwire.capi.Abi.MPI_SUCCESS;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import mpi.Count;
import mpi.MPI;
import mpi.MPIException;
import mpi.Status;
import org.jspecify.annotations.Nullable;

/**
 * {@code MPI_Status}, which is five integers in C and in Fortran. The first two hold the size of
 * the message in bytes, its low half and then the rest, with a bit for "cancelled" below that.
 */
final class Statuses {
  static final long BYTES = MPI_F_STATUS_SIZE * Integer.BYTES;

  private static final long HIGH_HALF = Integer.BYTES;
  private static final long SOURCE = MPI_F_SOURCE * Integer.BYTES;
  private static final long TAG = MPI_F_TAG * Integer.BYTES;
  private static final long ERROR = MPI_F_ERROR * Integer.BYTES;

  private Statuses() {}

  static long checked(long address) {
    if (address == 0) {
      throw new MpiFailure(ErrorClass.ARG, "the status is NULL; pass MPI_STATUS_IGNORE for none");
    }
    return address;
  }

  /** Leaves {@code MPI_ERROR} alone, as the standard demands. Returns whether there is a status. */
  static boolean write(long address, @Nullable Status status) {
    if (status != null && address != MPI_STATUS_IGNORE) {
      long bytes = status.getCountLong(MPI.BYTE);
      CMemory.putInt(address, (int) bytes);
      CMemory.putInt(
          address + HIGH_HALF, (int) (bytes >>> 32) << 1 | (status.isCancelled() ? 1 : 0));
      CMemory.putInt(address + SOURCE, Ranks.toC(status.getSource()));
      CMemory.putInt(address + TAG, status.getTag());
    }
    return status != null;
  }

  /**
   * The standard asks for each {@code MPI_ERROR} only after {@code MPI_ERR_IN_STATUS}, but programs
   * rely on MPICH setting it always. Returns whether there are statuses.
   */
  static boolean writeAll(long address, Status @Nullable [] statuses) {
    for (int i = 0;
        statuses != null && address != MPI_STATUSES_IGNORE && i < statuses.length;
        i++) {
      int error = statuses[i].getError();
      write(address + BYTES * i, statuses[i]);
      CMemory.putInt(
          address + BYTES * i + ERROR, error == 0 ? MPI_SUCCESS : CErrorCodes.toC(error));
    }
    return statuses != null;
  }

  /** A receive that failed, as by truncation, still has a source and a tag. */
  static void writeFailed(long address, Throwable thrown) {
    if (address != 0 && thrown instanceof MPIException error && error.getStatuses().length == 1) {
      write(address, error.getStatuses()[0]);
    }
  }

  static Status read(long address) {
    // Java has no public constructor for the empty status.
    return readInto(MPI.REQUEST_NULL.waitStatus(), address);
  }

  static Status readInto(Status status, long address) {
    int high = CMemory.getInt(present(address) + HIGH_HALF);
    long bytes = (long) (high >>> 1) << 32 | Integer.toUnsignedLong(CMemory.getInt(address));
    status.setElementsX(MPI.BYTE, new Count(bytes));
    status.setCancelled((high & 1) != 0);
    status.setSource(Ranks.fromC(CMemory.getInt(address + SOURCE)));
    status.setTag(CMemory.getInt(address + TAG));
    return status;
  }

  /** The address of the integer that has this index in Fortran's status. */
  static long field(long address, int index) {
    return present(address) + (long) Integer.BYTES * index;
  }

  static void copy(long from, long to) {
    for (int i = 0; i < MPI_F_STATUS_SIZE; i++) {
      CMemory.putInt(field(to, i), CMemory.getInt(field(from, i)));
    }
  }

  private static long present(long address) {
    if (address == 0 || address == MPI_STATUS_IGNORE) {
      throw new MpiFailure(ErrorClass.ARG, "the status is NULL or MPI_STATUS_IGNORE");
    }
    return address;
  }
}
