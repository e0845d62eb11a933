package dev.rankwire.runtime.reduction;

/**
 * Operations on integers and booleans that lie side by side in longs, one in each lane. The JIT
 * vectorizes these loops, but no loop that compares bytes or shorts, or tests a value for zero.
 */
final class WordLoops {
  private WordLoops() {}

  static boolean supports(Operator operator, Operand operand) {
    return operand.isWord()
        && switch (operator) {
          case BAND, BOR, BXOR, LAND, LOR, LXOR -> true;
          case MAX, MIN -> operand.bytes() < Integer.BYTES || operand.isUnsigned();
          default -> false;
        };
  }

  static void apply(
      Operator operator, Operand operand, long[] a, long[] b, long[] out, int from, int to) {
    int top = operand.bytes() * Byte.SIZE - 1;
    // The top bit of each lane.
    long tops = Long.divideUnsigned(-1, -1L >>> (Long.SIZE - 1 - top)) << top;
    // Any of the three is (x & y & both) ^ ((x ^ y) & either).
    long both = operator == Operator.BXOR || operator == Operator.LXOR ? 0 : -1;
    long either = operator == Operator.BAND || operator == Operator.LAND ? 0 : -1;
    boolean bitwise =
        operator == Operator.BAND || operator == Operator.BOR || operator == Operator.BXOR;
    if (operator == Operator.MAX || operator == Operator.MIN) {
      long signs = operand.isUnsigned() ? 0 : tops;
      extreme(a, b, out, from, to, top, tops, operator == Operator.MAX ? signs : ~signs);
    } else if (bitwise && operand.family() != Operand.Family.LOGICAL) {
      bitwise(a, b, out, from, to, both, either);
    } else {
      logical(a, b, out, from, to, top, tops, both & tops, either & tops);
    }
  }

  private static void bitwise(
      long[] a, long[] b, long[] out, int from, int to, long both, long either) {
    for (int i = from; i < to; i++) {
      out[i] = (a[i] & b[i] & both) ^ ((a[i] ^ b[i]) & either);
    }
  }

  /** Each result is 1 or 0. */
  private static void logical(
      long[] a,
      long[] b,
      long[] out,
      int from,
      int to,
      int top,
      long tops,
      long both,
      long either) {
    long rest = ~tops;
    for (int i = from; i < to; i++) {
      // Any lower bit carries into the top one, which then says that the lane is not zero.
      long x = ((a[i] & rest) + rest) | a[i];
      long y = ((b[i] & rest) + rest) | b[i];
      out[i] = ((x & y & both) ^ ((x ^ y) & either)) >>> top;
    }
  }

  /** Takes the lane that is greater without a sign once the bits of {@code flip} are inverted. */
  private static void extreme(
      long[] a, long[] b, long[] out, int from, int to, int top, long tops, long flip) {
    long rest = ~tops;
    for (int i = from; i < to; i++) {
      long x = a[i] ^ flip;
      long y = b[i] ^ flip;
      long differ = x ^ y;
      // The top bits decide if they differ, and otherwise whether the lower ones borrow.
      long lower = (x | tops) - (y & rest);
      long wins = (lower ^ ((lower ^ x) & differ)) & tops;
      out[i] = b[i] ^ (differ & (wins | (wins - (wins >>> top))));
    }
  }
}
