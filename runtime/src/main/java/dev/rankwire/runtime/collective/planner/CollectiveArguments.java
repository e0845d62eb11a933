package dev.rankwire.runtime.collective.planner;

import dev.rankwire.runtime.collective.neighbour.Neighbourhood;
import dev.rankwire.runtime.collective.plan.Blocks;
import dev.rankwire.runtime.collective.plan.PlanBuffers;
import dev.rankwire.runtime.collective.selection.CollectiveKind;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.reduction.Reduction;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The arguments of a collective that its plan depends on: everything but the buffers. */
public final class CollectiveArguments {
  /** On an intercommunicator, the root argument of the root itself. */
  public static final int ROOT = -4;

  /** On an intercommunicator, the root argument of the others in the root's group. */
  public static final int NO_ROOT = -2;

  private static final long ABSENT = -1;

  private final CollectiveKind kind;
  private final Blocks sendBlocks = new Blocks();
  private final Blocks receiveBlocks = new Blocks();
  private long sendBytes = ABSENT;
  private long receiveBytes = ABSENT;
  private int root;
  private @Nullable Reduction reduction;
  private @Nullable Neighbourhood neighbourhood;

  public CollectiveArguments(CollectiveKind kind) {
    this.kind = kind;
  }

  /** Takes new arguments, and says whether they are the same as the last. */
  public boolean update(
      @Nullable Region send, @Nullable Region receive, @Nullable Reduction operation, int newRoot) {
    long sent = send == null ? ABSENT : send.size();
    long received = receive == null ? ABSENT : receive.size();
    if (sent == sendBytes
        && received == receiveBytes
        && newRoot == root
        && operation == reduction) {
      return true;
    }
    sendBytes = sent;
    receiveBytes = received;
    root = newRoot;
    reduction = operation;
    return false;
  }

  /** Equal for calls that one plan serves. Neighbouring roots give neighbouring values. */
  public static int hashOf(
      @Nullable Region send, @Nullable Region receive, @Nullable Reduction operation, int root) {
    long sizes =
        (send == null ? ABSENT : send.size()) * 31 + (receive == null ? 0 : receive.size());
    int mixed = (int) ((sizes * 0x9E3779B97F4A7C15L) >>> 48);
    return mixed + root + (operation == null ? 0 : operation.code() >> 1);
  }

  public CollectiveKind kind() {
    return kind;
  }

  public int root() {
    return root;
  }

  public @Nullable Reduction reduction() {
    return reduction;
  }

  boolean hasSend() {
    return sendBytes != ABSENT;
  }

  boolean hasReceive() {
    return receiveBytes != ABSENT;
  }

  long sendBytes() {
    return Math.max(sendBytes, 0);
  }

  long receiveBytes() {
    return Math.max(receiveBytes, 0);
  }

  /** Where a reduction's operand lies: in the receive buffer if it is in place. */
  public long operand() {
    return hasSend() ? PlanBuffers.SEND : PlanBuffers.RECEIVE;
  }

  public long operandBytes() {
    return hasSend() ? sendBytes() : receiveBytes();
  }

  /** Filled only for the forms that take a size for each peer. */
  public Blocks sendBlocks() {
    return sendBlocks;
  }

  public Blocks receiveBlocks() {
    return receiveBlocks;
  }

  Neighbourhood neighbourhood() {
    return Objects.requireNonNull(neighbourhood);
  }

  public void setNeighbourhood(Neighbourhood neighbours) {
    neighbourhood = neighbours;
  }
}
