package dev.rankwire.runtime.collective;

import dev.rankwire.runtime.collective.plan.ArgumentDigest;
import dev.rankwire.runtime.collective.plan.Step;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.messaging.Receive;
import dev.rankwire.runtime.messaging.Transfer;
import org.jspecify.annotations.Nullable;

/** The errors for a peer's message that does not match this rank's step of a collective. */
final class Mismatch {
  private static final String ADVICE =
      "; give every rank matching arguments, and set RANKWIRE_CHECK=true to compare them";

  private Mismatch() {}

  /** What is wrong with a transfer that is done, or null. */
  static @Nullable MpiFailure of(Transfer transfer, Step step) {
    MpiFailure cause = transfer.failure();
    if (cause != null && cause.errorClass() != ErrorClass.TRUNCATE) {
      return cause;
    } else if (transfer.isCancelled()) {
      String verb = transfer instanceof Receive ? " will never send" : " will never receive";
      return notSame(step, verb + " its message of " + step.bytes + " bytes in a collective");
    }
    return transfer instanceof Receive receive ? ofMessage(receive, step, cause != null) : null;
  }

  private static @Nullable MpiFailure ofMessage(Receive receive, Step step, boolean truncated) {
    if (receive.digest() == ArgumentDigest.FAILED) {
      return new MpiFailure(
          ErrorClass.OTHER,
          "the collective failed on rank " + step.peer + ", whose error has the cause");
    } else if (truncated || receive.bytes() != step.bytes) {
      return ofSize(step, truncated ? Long.MAX_VALUE : receive.bytes());
    }
    return receive.digest() == step.digest
        ? null
        : notSame(step, " gave a collective other counts, another root or another operation");
  }

  static MpiFailure ofSize(Step step, long sent) {
    boolean more = sent > step.bytes;
    return new MpiFailure(
        more ? ErrorClass.TRUNCATE : ErrorClass.NOT_SAME,
        ("rank " + step.peer + " sent " + (more ? "more than " + step.bytes : "only " + sent))
            + (" bytes in a collective, where " + step.bytes + " were expected" + ADVICE));
  }

  private static MpiFailure notSame(Step step, String what) {
    return new MpiFailure(ErrorClass.NOT_SAME, "rank " + step.peer + what + ADVICE);
  }
}
