package dev.rankwire.runtime.bootstrap;

import dev.rankwire.pmi.protocol.Failure;
import dev.rankwire.pmi.protocol.Text;

/** How a rank prints its warnings and ends itself when no agent does that for it. */
final class LocalAbort {
  private LocalAbort() {}

  static void warn(int rank, String message) {
    System.err.println("rankwire: warning: rank " + rank + ": " + message);
  }

  static void printCause(int rank, String cause) {
    System.err.println(
        "rankwire: rank " + rank + ": " + Text.oneLine(cause, Failure.MAX_CAUSE_LENGTH));
  }

  static void flush() {
    System.out.flush();
    System.err.flush();
  }

  /** Skips shutdown hooks, since one that calls MPI would wait for ever. */
  static void halt(int status) {
    Runtime.getRuntime().halt(Failure.asExitStatus(status));
  }
}
