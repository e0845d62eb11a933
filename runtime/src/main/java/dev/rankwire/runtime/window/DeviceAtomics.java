package dev.rankwire.runtime.window;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.reduction.Operand;
import dev.rankwire.runtime.reduction.Operator;
import dev.rankwire.runtime.transport.RemoteMemory;
import dev.rankwire.runtime.transport.TransportException;
import org.jspecify.annotations.Nullable;

/**
 * Updates the longs of this rank's segment while origins may update them by a device's atomics.
 * Those exclude only each other, so every update goes through that device, one long at a time. MPI
 * makes no promise between different datatypes, so all others stay with the processor.
 */
final class DeviceAtomics {
  /** Without a hint, only so short a segment is sure to get no long, and so slow, accumulate. */
  static final int MAX_BYTES_WITHOUT_HINT = 256;

  private final RemoteMemory.AtomicExposure device;
  private final Region memory;
  private final ControlBlock control;
  private final LocalRma localRma;
  private final RmaOperation element = new RmaOperation();
  private final Region view = new Region();
  private final long[] word = {0};
  private final Region wordRegion = Region.of(word);

  DeviceAtomics(
      RemoteMemory.AtomicExposure device, Region memory, ControlBlock control, LocalRma localRma) {
    this.device = device;
    this.memory = memory;
    this.control = control;
    this.localRma = localRma;
  }

  /** Whether an operation could meet a device's atomics. */
  static boolean concern(RmaOperation operation) {
    return operation.kind.isAtomic() && operation.operand.signed() == Operand.LONG;
  }

  /** Whether one fetch-and-add or compare-and-swap does what it does to each long. */
  static boolean canExpress(RmaOperation operation) {
    return operation.kind == RmaOperation.Kind.COMPARE_AND_SWAP
        || operation.kind == RmaOperation.Kind.FETCH
        || operation.operator == Operator.SUM;
  }

  static MpiFailure failure(int member, @Nullable TransportException cause) {
    String text =
        "the RDMA device of rank "
            + member
            + " failed an atomic operation on its window. Run `rankwire doctor` there, and look at the node's kernel log.";
    return cause == null
        ? new MpiFailure(ErrorClass.OTHER, text)
        : new MpiFailure(ErrorClass.OTHER, text, cause);
  }

  /**
   * @param runs where the longs lie, or null if they follow each other from the operation's low
   *     bound
   * @throws TransportException if the device fails
   */
  void apply(RmaOperation operation, @Nullable RunTable runs) {
    element.combineBy(operation.operator, operation.operand);
    element.expect(operation.expected);
    try {
      for (long at = 0; at < operation.bytes; at += Long.BYTES) {
        long offset = runs == null ? operation.low + at : runs.displacementOf(at);
        element.describe(operation.kind, Long.BYTES);
        element.origin.set(operation.origin).slice(at, Long.BYTES);
        element.result.set(operation.result).slice(at, Long.BYTES);
        if ((memory.address() + offset) % Long.BYTES != 0) {
          // No origin's device can reach it either.
          localRma.apply(element, view.set(memory).slice(offset, Long.BYTES), control);
        } else {
          word[0] = update(offset);
          if (operation.kind.fetches) {
            wordRegion.copyTo(0, element.result, 0, Long.BYTES);
          }
        }
      }
    } finally {
      element.close();
    }
  }

  /** Returns the former value. */
  private long update(long offset) {
    if (canExpress(element)) {
      long value = element.kind.sends ? localRma.wordOf(element.origin, Long.BYTES) : 0;
      return element.kind == RmaOperation.Kind.COMPARE_AND_SWAP
          ? device.compareAndSwap(offset, element.expected, value)
          : device.fetchAndAdd(offset, value);
    }
    element.describe(RmaOperation.Kind.ACCUMULATE, Long.BYTES);
    view.set(memory).slice(offset, Long.BYTES).copyTo(0, wordRegion, 0, Long.BYTES);
    for (long guess = word[0]; ; guess = word[0]) {
      localRma.apply(element, wordRegion, control);
      word[0] = device.compareAndSwap(offset, guess, word[0]);
      if (word[0] == guess) {
        return guess;
      }
    }
  }
}
