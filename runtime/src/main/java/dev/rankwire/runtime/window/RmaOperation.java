package dev.rankwire.runtime.window;

import dev.rankwire.runtime.datatype.TypeMap;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.memory.ValueOrder;
import dev.rankwire.runtime.reduction.Operand;
import dev.rankwire.runtime.reduction.Operator;
import org.jspecify.annotations.Nullable;

/**
 * One put, get or atomic update, with its arguments checked. It belongs to the call that took it
 * from {@link Window#begin} until that call closes it, even while the call waits and lets other
 * threads in. Then it is reused.
 */
public final class RmaOperation implements AutoCloseable {
  /** What is done to the target's bytes. All but the first two are atomic for each element. */
  public enum Kind {
    PUT(true, false),
    GET(false, true),
    ACCUMULATE(true, false),
    GET_ACCUMULATE(true, true),
    FETCH(false, true),
    COMPARE_AND_SWAP(true, true);

    final boolean sends;
    final boolean fetches;

    Kind(boolean sends, boolean fetches) {
      this.sends = sends;
      this.fetches = fetches;
    }

    boolean isAtomic() {
      return this != PUT && this != GET;
    }
  }

  /** The packed bytes to send, if the kind sends any. */
  public final Region origin = new Region();

  /** Where the target's former bytes go, if the kind fetches them. */
  public final Region result = new Region();

  Kind kind = Kind.PUT;
  long bytes;
  Operator operator = Operator.REPLACE;
  Operand operand = Operand.BYTE;

  /** The byte order of the origin's buffers, which the target's must match. */
  ValueOrder order = ValueOrder.ANY;

  /** What a compare-and-swap must find, with zeros above its bytes. */
  long expected;

  // The target location, in bytes from the start of the target's segment: its first item, and the
  // bounds
  // of all the bytes that it touches.
  long offset;
  long low;
  long high;

  private boolean taken;

  /** The one to use while this is taken. There are as many as calls have ever overlapped. */
  private @Nullable RmaOperation next;

  RmaOperation() {}

  /** Takes the first operation of this chain that no call has. */
  RmaOperation take() {
    RmaOperation free = this;
    while (free.taken) {
      if (free.next == null) {
        free.next = new RmaOperation();
      }
      free = free.next;
    }
    free.taken = true;
    return free;
  }

  /** Drops the references to the program's buffers, and frees the operation for reuse. */
  @Override
  public void close() {
    origin.clear();
    result.clear();
    taken = false;
  }

  /** Says what to do with so many packed bytes. */
  public void describe(Kind what, long packedBytes) {
    kind = what;
    bytes = packedBytes;
  }

  /**
   * After {@link #describe}: takes the order of the buffers, if it {@code matters} to the values.
   */
  public void takeOrder(boolean matters) {
    order = ValueOrder.ANY;
    if (matters && kind.sends) {
      addOrder(origin.order());
    }
    if (matters && kind.fetches) {
      addOrder(result.order());
    }
  }

  /** Throws if a further buffer's order conflicts with the others'. */
  public void addOrder(ValueOrder further) {
    order = order.and(further);
    if (order == ValueOrder.MIXED && bytes > 0) {
      throw ValueOrder.conflict("the origin's buffers");
    }
  }

  /** For the atomic kinds. */
  public void combineBy(Operator how, Operand element) {
    operator = how;
    operand = element;
  }

  /** For a compare-and-swap. */
  public void expect(long value) {
    expected = value;
  }

  /** An access may be cut only at multiples of this. */
  int unitBytes() {
    return kind.isAtomic() ? operand.bytes() : 1;
  }

  /** Works out which bytes {@code count} items touch, at a displacement in the target's units. */
  void locate(long displacement, long unit, long count, TypeMap type) {
    try {
      offset = Math.multiplyExact(displacement, unit);
      long first = Math.addExact(offset, type.trueLowerBound());
      long last = Math.addExact(first, Math.multiplyExact(count - 1, type.extent()));
      low = Math.min(first, last);
      high = Math.addExact(Math.max(first, last), type.trueExtent());
    } catch (ArithmeticException e) {
      throw new MpiFailure(ErrorClass.RMA_RANGE, "the access reaches beyond 2^63 bytes", e);
    }
  }

  static MpiFailure byteOrderMismatch(int member) {
    return ValueOrder.conflict("the origin's buffer and rank " + member + "'s window");
  }

  static MpiFailure notAttached(int member, long low, long high) {
    return new MpiFailure(
        ErrorClass.RMA_RANGE,
        ("the access needs bytes %d to %d of rank %d's window, which do not lie in one buffer"
                + " that is attached")
            .formatted(low, high, member));
  }
}
