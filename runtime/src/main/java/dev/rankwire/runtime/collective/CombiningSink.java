package dev.rankwire.runtime.collective;

import dev.rankwire.runtime.collective.plan.PlanBuffers;
import dev.rankwire.runtime.collective.plan.Step;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.memory.Sink;
import dev.rankwire.runtime.reduction.Combiner;

/**
 * Combines each piece of a message with a local operand, straight out of the transport's memory as
 * it arrives. That saves a copy, and overlaps the arithmetic with the transfer.
 */
@SuppressWarnings("NullAway.Init") // Pieces arrive only after open.
final class CombiningSink implements Sink {
  private final PlanBuffers buffers;
  private final Combiner combiner;
  private final Region stream = new Region();
  private final Region piece = new Region();
  private Step step;
  private long ignored;

  CombiningSink(PlanBuffers buffers, Combiner combiner) {
    this.buffers = buffers;
    this.combiner = combiner;
    stream.wrapSink(this, 0);
  }

  /** The region to receive a step's operand into. One may be open at a time. */
  Region open(Step receive) {
    if (step != receive) { // It seldom changes, and storing a reference costs a write barrier.
      step = receive;
    }
    ignored = 0;
    return stream.slice(0, receive.bytes);
  }

  @Override
  public void ignoreFirst(long bytes) {
    ignored = bytes;
  }

  @Override
  public void accept(long streamOffset, long fromAddress, long length) {
    long repeated = Math.max(0, ignored - streamOffset);
    if (repeated < length) {
      combine(streamOffset + repeated, fromAddress + repeated, length - repeated);
    }
  }

  private void combine(long streamOffset, long fromAddress, long length) {
    piece.wrapNative(fromAddress, length);
    // Only a message of the wrong size can end inside an item, and that fails the collective.
    long whole = length & -step.reduction.unitBytes();
    Region own = buffers.region(step.left);
    long ownAt = PlanBuffers.offset(step.left) + streamOffset;
    Region out = buffers.region(step.out);
    long outAt = PlanBuffers.offset(step.out) + streamOffset;
    if (step.action == Step.Action.RECEIVE_LEFT) {
      combiner.combine(step.reduction, piece, 0, own, ownAt, out, outAt, whole);
    } else {
      combiner.combine(step.reduction, own, ownAt, piece, 0, out, outAt, whole);
    }
  }
}
