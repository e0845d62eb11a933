package dev.rankwire.runtime.collective.plan;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.ValueOrder;
import dev.rankwire.runtime.messaging.Receive;
import dev.rankwire.runtime.messaging.Transfer;
import org.jspecify.annotations.Nullable;

/** The errors of a step that does not match a peer's. Peers are ranks in the communicator. */
public final class Mismatch {
  private static final String ADVICE =
      "; give every rank matching arguments, and set RANKWIRE_CHECK=true to compare them";

  private Mismatch() {}

  /** What is wrong with a transfer that is done, or null. */
  public static @Nullable MpiFailure of(Transfer transfer, Step step) {
    MpiFailure cause = transfer.failure();
    if (cause != null && cause.errorClass() != ErrorClass.TRUNCATE) {
      return cause;
    } else if (transfer.isCancelled()) {
      String verb = transfer instanceof Receive ? " will never send" : " will never receive";
      return notSame(step.peer, verb + " its message of " + step.bytes + " bytes in a collective");
    }
    return transfer instanceof Receive receive ? ofMessage(receive, step, cause != null) : null;
  }

  private static @Nullable MpiFailure ofMessage(Receive receive, Step step, boolean truncated) {
    if (receive.digest() == ArgumentDigest.FAILED) {
      return failedOn(step.peer);
    } else if (truncated || receive.bytes() != step.bytes) {
      return ofSize(step.peer, truncated ? Long.MAX_VALUE : receive.bytes(), step.bytes);
    }
    return receive.digest() == step.digest ? null : ofDigest(step.peer);
  }

  public static MpiFailure ofSize(int peer, long sent, long expected) {
    boolean more = sent > expected;
    return new MpiFailure(
        more ? ErrorClass.TRUNCATE : ErrorClass.NOT_SAME,
        ("rank " + peer + " sent " + (more ? "more than " + expected : "only " + sent))
            + (" bytes in a collective, where " + expected + " were expected" + ADVICE));
  }

  public static MpiFailure ofDigest(int peer) {
    return notSame(peer, " gave a collective other counts, another root or another operation");
  }

  public static MpiFailure ofByteOrder() {
    return ValueOrder.conflict("two ranks' buffers in a collective");
  }

  public static MpiFailure leftBy(int peer) {
    return notSame(peer, " has ended its share in a collective without what this rank waits for");
  }

  public static MpiFailure failedOn(int peer) {
    return new MpiFailure(
        ErrorClass.OTHER, "the collective failed on rank " + peer + ", whose error has the cause");
  }

  /** Any MPI call may be running a step, so nothing that a user operation throws may escape. */
  public static MpiFailure thrown(Throwable cause) {
    return cause instanceof MpiFailure failure
        ? failure
        : new MpiFailure(ErrorClass.OTHER, "a collective's operation threw " + cause, cause);
  }

  private static MpiFailure notSame(int peer, String what) {
    return new MpiFailure(ErrorClass.NOT_SAME, "rank " + peer + what + ADVICE);
  }
}
