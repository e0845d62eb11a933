package mpi;

import dev.rankwire.runtime.messaging.Operation;

/** An operation that was over when it started. */
final class Finished extends Operation {
  /** A send to {@link MPI#PROC_NULL}, or a buffered one. */
  static final Finished SEND = new Finished();

  /** A receive from {@link MPI#PROC_NULL}. */
  static final Finished RECEIVE = new Finished();

  private Finished() {
    complete();
  }

  @Override
  public void release() {}
}
