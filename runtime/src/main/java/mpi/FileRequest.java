package mpi;

import dev.rankwire.runtime.messaging.Operation;
import java.util.function.LongSupplier;

/** A nonblocking read or write. */
final class FileRequest extends Request {
  private final LongSupplier bytes;

  FileRequest(Comm comm, Operation operation, LongSupplier bytes) {
    super(comm, operation);
    this.bytes = bytes;
  }

  static Status statusOf(long bytes) {
    return new Status(MPI.ANY_SOURCE, MPI.ANY_TAG, bytes);
  }

  @Override
  Status status() {
    return statusOf(operation == null ? 0 : bytes.getAsLong());
  }
}
