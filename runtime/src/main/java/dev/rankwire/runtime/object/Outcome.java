package dev.rankwire.runtime.object;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.membership.Membership;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.reduction.Operand;
import dev.rankwire.runtime.reduction.Operator;
import dev.rankwire.runtime.reduction.Reduction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How one collective call has fared. A rank whose own work fails goes on taking part, until the
 * ranks {@link #agree}. That costs one short allreduce, or two between two groups.
 */
final class Outcome {
  /** An error's class in one byte, and then its text. */
  private static final int REPORT_BYTES = 1024;

  private static final Reduction ANY = Reduction.of(Operator.MAX, Operand.INT);

  private final ObjectCall call;
  private final int senders;

  /**
   * Between two groups each hears only the other, which in a second round repeats what it heard.
   */
  private final int rounds;

  private @Nullable MpiFailure failure;

  Outcome(Membership members, ObjectCall call) {
    this.call = call;
    senders = members.communicator().size();
    rounds = members.isInter() ? 2 : 1;
  }

  @Nullable MpiFailure failure() {
    return failure;
  }

  /** Does local work, unless some has failed already. Returns null if it fails or is left out. */
  <T> @Nullable T attempt(Supplier<@Nullable T> work) {
    try {
      return failure == null ? work.get() : null;
    } catch (MpiFailure e) {
      failure = e;
      return null;
    }
  }

  void fail(MpiFailure cause) {
    if (failure == null) {
      failure = cause;
    }
  }

  /** Collective. Throws on every rank if any has failed: its own failure, or else the first's. */
  void agree() {
    int[] failed = {failure == null ? 0 : 1};
    int[] heard = new int[1];
    for (int round = 0; round < rounds; round++) {
      call.run(
          all -> all.allreduce(Region.of(failed), Region.of(heard), ANY),
          all -> all.allreduce(Region.of(failed), Region.of(heard), ANY));
      failed[0] |= heard[0];
    }
    for (int round = 0; round < rounds && failed[0] != 0; round++) {
      exchangeReports();
    }
    if (failure != null) {
      throw failure;
    }
  }

  @SuppressWarnings("EnumOrdinal") // The order is the numbering.
  private void exchangeReports() {
    byte[] mine = new byte[REPORT_BYTES];
    if (failure != null) {
      byte[] text = String.valueOf(failure.getMessage()).getBytes(UTF_8);
      mine[0] = (byte) failure.errorClass().code();
      System.arraycopy(text, 0, mine, 1, Math.min(text.length, REPORT_BYTES - 1));
    }
    byte[] all = new byte[REPORT_BYTES * senders];
    call.run(ranks -> ranks.allgather(Region.of(mine), Region.of(all)));
    for (int at = 0; at < all.length && failure == null; at += REPORT_BYTES) {
      if (all[at] != 0) {
        String text = new String(all, at + 1, REPORT_BYTES - 1, UTF_8).trim();
        failure = new MpiFailure(ErrorClass.values()[all[at]], text);
      }
    }
  }
}
