package dev.rankwire.runtime.window;

import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.reduction.Combiner;
import dev.rankwire.runtime.reduction.Operand;
import dev.rankwire.runtime.reduction.Operator;
import dev.rankwire.runtime.reduction.Reduction;

/** Carries out an access on memory of this process, for this rank or for another. */
final class LocalRma {
  /** The accumulate lock is given back after so many bytes, so that no origin waits long. */
  private static final int PIECE_BYTES = 8192;

  private final Combiner combiner;
  private final Region stage;
  private final long given;
  private final long found;

  LocalRma(Allocations allocations) {
    combiner = new Combiner(allocations.blocks);
    stage = allocations.allocate(PIECE_BYTES);
    given = stage.address();
    found = given + Long.BYTES;
  }

  /** {@code target} is the packed bytes that the access names. */
  void apply(RmaOperation operation, Region target, ControlBlock control) {
    if (operation.kind == RmaOperation.Kind.PUT) {
      combiner.copy(operation.origin, 0, target, 0, operation.bytes);
    } else if (operation.kind == RmaOperation.Kind.GET) {
      combiner.copy(target, 0, operation.result, 0, operation.bytes);
    } else if (isWordUpdate(operation)) {
      updateWord(operation, target, control);
    } else {
      int step = PIECE_BYTES - PIECE_BYTES % operation.unitBytes();
      for (long at = 0; at < operation.bytes; at += step) {
        updatePiece(operation, target, control, at, Math.min(step, operation.bytes - at));
      }
    }
  }

  /** Up to 8 bytes as a number, whose low bytes come first in memory. */
  long wordOf(Region value, long bytes) {
    NativeMemory.putLong(given, 0);
    value.read(0, given, bytes);
    return NativeMemory.getLong(given);
  }

  /**
   * Whether it updates a single word, as counters, flags and locks do, and so needs no reduction
   * loop.
   */
  private static boolean isWordUpdate(RmaOperation operation) {
    if (operation.operator == Operator.SUM) {
      Operand operand = operation.operand.signed();
      return (operand == Operand.LONG || operand == Operand.INT)
          && operation.bytes == operand.bytes();
    }
    return operation.bytes <= Long.BYTES
        && (operation.operator == Operator.REPLACE || operation.operator == Operator.NO_OP);
  }

  private void updateWord(RmaOperation operation, Region target, ControlBlock control) {
    RmaOperation.Kind kind = operation.kind;
    long value = kind.sends ? wordOf(operation.origin, operation.bytes) : 0;
    NativeMemory.putLong(found, 0);
    control.lockAccumulate();
    try {
      target.read(0, found, operation.bytes);
      long old = NativeMemory.getLong(found);
      if (kind == RmaOperation.Kind.COMPARE_AND_SWAP ? old == operation.expected : kind.sends) {
        NativeMemory.putLong(given, operation.operator == Operator.SUM ? old + value : value);
        target.write(0, given, operation.bytes);
      }
    } finally {
      control.unlockAccumulate();
    }
    if (kind.fetches) {
      operation.result.write(0, found, operation.bytes);
    }
  }

  private void updatePiece(
      RmaOperation operation, Region target, ControlBlock control, long at, long bytes) {
    Region operand = operation.origin;
    long operandAt = at;
    if (operation.kind == RmaOperation.Kind.GET_ACCUMULATE) {
      // The result may be the very buffer that the operand comes from.
      operand.read(at, given, bytes);
      operand = stage;
      operandAt = 0;
    }
    control.lockAccumulate();
    try {
      if (operation.kind.fetches) {
        combiner.copy(target, at, operation.result, at, bytes);
      }
      if (operation.operator == Operator.REPLACE) {
        combiner.copy(operand, operandAt, target, at, bytes);
      } else if (operation.kind.sends) {
        Reduction reduction = Reduction.of(operation.operator, operation.operand);
        combiner.combine(reduction, operand, operandAt, target, at, target, at, bytes);
      }
    } finally {
      control.unlockAccumulate();
    }
  }
}
