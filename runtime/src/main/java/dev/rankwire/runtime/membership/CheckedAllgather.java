package dev.rankwire.runtime.membership;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.runtime.collective.Schedule;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Gives each member of an intracommunicator every member's numbers, or else the first member's
 * failure. The caller runs the exchanges, in a blocking call or a nonblocking one: {@link #gather},
 * and then {@link #broadcastFailure} if there is a {@link #failedRank}.
 */
public final class CheckedAllgather {
  public static final int NONE = -1;

  private static final int MESSAGE_BYTES = 1024;

  private final Membership members;
  private final @Nullable MpiFailure own;

  /** This member's numbers, and after them its error's code. */
  private final long[] sent;

  private final long[] all;
  private byte[] message = {};

  /** All members give equally many numbers, also one whose {@code own} work has failed. */
  public CheckedAllgather(Membership members, long[] numbers, @Nullable MpiFailure own) {
    this.members = members;
    this.own = own;
    sent = Arrays.copyOf(numbers, numbers.length + 1);
    sent[numbers.length] = own == null ? 0 : own.errorClass().code();
    all = new long[sent.length * members.localSize()];
  }

  public Schedule gather() {
    return members.collectives().allgather(Region.of(sent), Region.of(all));
  }

  /** The lowest rank that has failed, or {@link #NONE}. */
  public int failedRank() {
    for (int member = 0; member < members.localSize(); member++) {
      if (codeOf(member) != 0) {
        return member;
      }
    }
    return NONE;
  }

  public long[][] numbersByRank() {
    long[][] byRank = new long[members.localSize()][];
    Arrays.setAll(byRank, i -> Arrays.copyOfRange(all, i * sent.length, (i + 1) * sent.length - 1));
    return byRank;
  }

  /** Broadcasts the message of {@link #failure} from the rank that failed. */
  public Schedule broadcastFailure() {
    String text = own == null ? "" : String.valueOf(own.getMessage());
    message = Arrays.copyOf(text.getBytes(UTF_8), MESSAGE_BYTES);
    return members.collectives().broadcast(Region.of(message), failedRank());
  }

  @SuppressWarnings("EnumOrdinal") // The order is the numbering.
  public MpiFailure failure() {
    int failed = failedRank();
    return new MpiFailure(
        ErrorClass.values()[codeOf(failed)],
        "on rank " + failed + ", " + new String(message, UTF_8).trim());
  }

  private int codeOf(int member) {
    return (int) all[(member + 1) * sent.length - 1];
  }
}
