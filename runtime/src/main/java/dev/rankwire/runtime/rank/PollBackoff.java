package dev.rankwire.runtime.rank;

import dev.rankwire.runtime.transport.Transport;

/** Polls a fabric beside shared memory: rarely while it is quiet, if that is a system call. */
final class PollBackoff {
  private static final int QUIET_PERIOD = 16;
  private static final int POLLS_UNTIL_QUIET = 256;

  private int idlePolls;

  boolean poll(Transport fabric) {
    if (fabric.isPolledOnEveryTurn()) {
      return fabric.poll();
    }
    if (++idlePolls > POLLS_UNTIL_QUIET) {
      if (idlePolls < POLLS_UNTIL_QUIET + QUIET_PERIOD) {
        return false;
      }
      idlePolls = POLLS_UNTIL_QUIET;
    }
    if (!fabric.poll()) {
      return false;
    }
    idlePolls = 0;
    return true;
  }

  /** After a sleep, in which anything may have come. */
  void wake() {
    idlePolls = 0;
  }
}
