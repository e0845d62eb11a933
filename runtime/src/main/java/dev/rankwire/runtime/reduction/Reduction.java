package dev.rankwire.runtime.reduction;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Element;
import org.jspecify.annotations.Nullable;

/** An operation bound to the type that it works on. Immutable. */
@SuppressWarnings("EnumOrdinal") // A plain table, because every reduction call looks here.
public final class Reduction {
  /** Adds the accumulators that {@link #isExactSum} reductions exchange in place of doubles. */
  public static final Reduction ACCUMULATOR_SUM =
      new Reduction(Operator.EXACT_SUM, Operand.LONG, ExactSum.BYTES, true, null);

  private static final int OPERANDS = Operand.values().length;
  private static final @Nullable Reduction[] PREDEFINED = predefined();

  private final Operator operator;
  private final Operand operand;
  private final long unitBytes;
  private final long maxUncheckedBytes;
  private final boolean commutative;
  private final boolean inWords;
  private final @Nullable UserOperation userOperation;

  private Reduction(
      Operator operator,
      Operand operand,
      long unitBytes,
      boolean commutative,
      @Nullable UserOperation userOperation) {
    this.operator = operator;
    this.operand = operand;
    this.unitBytes = unitBytes;
    this.commutative = commutative;
    this.userOperation = userOperation;
    this.inWords = WordLoops.supports(operator, operand);
    this.maxUncheckedBytes = UncheckedLoops.maxBytes(operator, operand);
  }

  /**
   * A predefined operation.
   *
   * @throws MpiFailure if the operation does not fit the type
   */
  public static Reduction of(Operator operator, Operand operand) {
    Reduction reduction = PREDEFINED[operator.ordinal() * OPERANDS + operand.ordinal()];
    if (reduction == null) {
      throw unsupportedType(operator, operand);
    }
    return reduction;
  }

  /** A program's operation on items of {@code unitBytes} packed bytes. */
  public static Reduction user(UserOperation operation, long unitBytes, boolean commutative) {
    // An empty datatype makes empty messages, for which any unit will do.
    return new Reduction(
        Operator.NO_OP, Operand.BYTE, Math.max(unitBytes, 1), commutative, operation);
  }

  /** The packed size of one item. A vector may be cut only between items. */
  public long unitBytes() {
    return unitBytes;
  }

  public boolean isCommutative() {
    return commutative;
  }

  /** Whether more than two operands must be combined as {@link ExactSum} accumulators. */
  public boolean isExactSum() {
    return operator == Operator.EXACT_SUM && operand == Operand.DOUBLE;
  }

  /**
   * Whether it can be applied to a message piece by piece as it arrives: it runs none of the
   * program's code, and a cut at a multiple of 16 bytes splits no item.
   */
  public boolean isStreamable() {
    return userOperation == null && unitBytes <= 16 && (unitBytes & (unitBytes - 1)) == 0;
  }

  /** A small number that is the same on every rank that gave the same operation and type. */
  public int code() {
    return 2 * (operator.ordinal() * OPERANDS + operand.ordinal()) + (commutative ? 1 : 0);
  }

  /** A name that is the same on every rank that gave the same operation and type. */
  @Override
  public String toString() {
    if (userOperation == null) {
      return operator + " on " + operand;
    }
    return commutative ? "a commutative user operation" : "a non-commutative user operation";
  }

  @Nullable UserOperation userOperation() {
    return userOperation;
  }

  Operator operator() {
    return operator;
  }

  Operand operand() {
    return operand;
  }

  /** See {@link UncheckedLoops#maxBytes}. */
  long maxUncheckedBytes() {
    return maxUncheckedBytes;
  }

  /** The kind of array that {@link #apply} takes. Its last element may be partly used. */
  Element element() {
    return inWords ? Element.LONG : operand.element();
  }

  /**
   * Sets {@code out[i] = left[i] op right[i]} over a range of arrays, any of which may be the same.
   * They share one index because the JIT vectorizes no loop whose arrays might overlap at different
   * indexes.
   */
  void apply(Object left, Object right, Object out, int from, int to) {
    if (inWords) {
      WordLoops.apply(operator, operand, (long[]) left, (long[]) right, (long[]) out, from, to);
      return;
    }
    switch (operand) {
      case DOUBLE ->
          ArrayLoops.apply(operator, (double[]) left, (double[]) right, (double[]) out, from, to);
      case FLOAT ->
          ArrayLoops.apply(operator, (float[]) left, (float[]) right, (float[]) out, from, to);
      case LONG ->
          ArrayLoops.apply(operator, (long[]) left, (long[]) right, (long[]) out, from, to);
      case INT -> ArrayLoops.apply(operator, (int[]) left, (int[]) right, (int[]) out, from, to);
      case SHORT ->
          ArrayLoops.apply(operator, (short[]) left, (short[]) right, (short[]) out, from, to);
      case CHAR ->
          ArrayLoops.apply(operator, (char[]) left, (char[]) right, (char[]) out, from, to);
      case BYTE ->
          ArrayLoops.apply(operator, (byte[]) left, (byte[]) right, (byte[]) out, from, to);
      case BOOLEAN, LOGICAL, UNSIGNED_BYTE, UNSIGNED_SHORT, UNSIGNED_INT, UNSIGNED_LONG ->
          throw new IllegalArgumentException(operator.name());
      case DOUBLE_COMPLEX ->
          ArrayLoops.applyComplex(
              operator, (double[]) left, (double[]) right, (double[]) out, from, to);
      case FLOAT_COMPLEX ->
          ArrayLoops.applyComplex(
              operator, (float[]) left, (float[]) right, (float[]) out, from, to);
      case FLOAT16, FLOAT16_COMPLEX ->
          HalfLoops.apply(
              operator, operand, (short[]) left, (short[]) right, (short[]) out, from, to);
      case INT128, FLOAT80, FLOAT128, FLOAT80_COMPLEX, FLOAT128_COMPLEX ->
          WideLoops.apply(operator, operand, (long[]) left, (long[]) right, (long[]) out, from, to);
      case INT2,
          SHORT_INT,
          LONG_INT,
          FLOAT_INT,
          DOUBLE_INT,
          FLOAT80_INT,
          FLOAT128_INT,
          FLOAT2,
          DOUBLE2 ->
          PairLoops.apply(operator, operand, (byte[]) left, (byte[]) right, (byte[]) out, from, to);
    }
  }

  private static @Nullable Reduction[] predefined() {
    @Nullable Reduction[] table = new Reduction[Operator.values().length * OPERANDS];
    for (Operator operator : Operator.values()) {
      for (Operand operand : Operand.values()) {
        if (operator.fits(operand.family())
            || (operator == Operator.EXACT_SUM && operand == Operand.DOUBLE)) {
          boolean compares = operator == Operator.MAX || operator == Operator.MIN;
          table[operator.ordinal() * OPERANDS + operand.ordinal()] =
              new Reduction(
                  operator, compares ? operand : operand.signed(), operand.bytes(), true, null);
        }
      }
    }
    return table;
  }

  private static MpiFailure unsupportedType(Operator operator, Operand operand) {
    StringBuilder fitting = new StringBuilder();
    for (Operand other : Operand.values()) {
      if (PREDEFINED[operator.ordinal() * OPERANDS + other.ordinal()] != null) {
        fitting.append(fitting.isEmpty() ? "" : ", ").append(other);
      }
    }
    return new MpiFailure(
        ErrorClass.OP,
        fitting.isEmpty()
            ? operator + " is for one-sided accumulation, not for reductions"
            : operator + " does not apply to " + operand + "; it applies to " + fitting);
  }
}
