package dev.rankwire.runtime.window;

import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.reduction.Combiner;
import dev.rankwire.runtime.reduction.Operand;
import dev.rankwire.runtime.reduction.Operator;
import dev.rankwire.runtime.reduction.Reduction;

/** Carries out an access on memory of this process, for this rank or for another. */
final class LocalRma {
  /** The update lock is given back after so many bytes, so that no origin waits long. */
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
  void apply(RmaOperation access, Region target, ControlBlock control) {
    if (access.kind == RmaOperation.Kind.PUT) {
      combiner.copy(access.origin, 0, target, 0, access.bytes);
    } else if (access.kind == RmaOperation.Kind.GET) {
      combiner.copy(target, 0, access.result, 0, access.bytes);
    } else if (isWordUpdate(access)) {
      updateWord(access, target, control);
    } else {
      int step = PIECE_BYTES - PIECE_BYTES % access.unitBytes();
      for (long at = 0; at < access.bytes; at += step) {
        updatePiece(access, target, control, at, Math.min(step, access.bytes - at));
      }
    }
  }

  /** Up to 8 bytes as a number, whose low bytes come first in memory. */
  long wordOf(Region value, long bytes) {
    NativeMemory.putLong(given, 0);
    value.read(0, given, bytes);
    return NativeMemory.getLong(given);
  }

  /** Counters, flags and locks, which need none of the loops over arrays. */
  private static boolean isWordUpdate(RmaOperation access) {
    if (access.operator == Operator.SUM) {
      return (access.operand == Operand.LONG || access.operand == Operand.INT)
          && access.bytes == access.operand.bytes();
    }
    return access.bytes <= Long.BYTES
        && (access.operator == Operator.REPLACE || access.operator == Operator.NO_OP);
  }

  private void updateWord(RmaOperation access, Region target, ControlBlock control) {
    RmaOperation.Kind kind = access.kind;
    long value = kind.sends ? wordOf(access.origin, access.bytes) : 0;
    NativeMemory.putLong(found, 0);
    control.beginUpdate();
    try {
      target.read(0, found, access.bytes);
      long old = NativeMemory.getLong(found);
      if (kind == RmaOperation.Kind.COMPARE_AND_SWAP ? old == access.expected : kind.sends) {
        NativeMemory.putLong(given, access.operator == Operator.SUM ? old + value : value);
        target.write(0, given, access.bytes);
      }
    } finally {
      control.endUpdate();
    }
    if (kind.fetches) {
      access.result.write(0, found, access.bytes);
    }
  }

  private void updatePiece(
      RmaOperation access, Region target, ControlBlock control, long at, long bytes) {
    Region operand = access.origin;
    long operandAt = at;
    if (access.kind == RmaOperation.Kind.GET_ACCUMULATE) {
      // The result may be the very buffer that the operand comes from.
      operand.read(at, given, bytes);
      operand = stage;
      operandAt = 0;
    }
    control.beginUpdate();
    try {
      if (access.kind.fetches) {
        combiner.copy(target, at, access.result, at, bytes);
      }
      if (access.operator == Operator.REPLACE) {
        combiner.copy(operand, operandAt, target, at, bytes);
      } else if (access.kind.sends) {
        Reduction reduction = Reduction.of(access.operator, access.operand);
        combiner.combine(reduction, operand, operandAt, target, at, target, at, bytes);
      }
    } finally {
      control.endUpdate();
    }
  }
}
