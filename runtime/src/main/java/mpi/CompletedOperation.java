package mpi;

import dev.rankwire.runtime.messaging.Operation;

/** An operation that was over when it started. */
final class CompletedOperation extends Operation {
  /** A send to {@link MPI#PROC_NULL}, or a buffered one. */
  static final CompletedOperation SEND = new CompletedOperation();

  /** A receive from {@link MPI#PROC_NULL}. */
  static final CompletedOperation RECEIVE = new CompletedOperation();

  private CompletedOperation() {
    complete();
  }

  @Override
  public void release() {}
}
