package mpi;

import dev.rankwire.runtime.datatype.TypeMap;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.ValueOrder;
import dev.rankwire.runtime.reduction.AddressReduction;
import dev.rankwire.runtime.reduction.Operand;
import dev.rankwire.runtime.reduction.Operator;
import dev.rankwire.runtime.reduction.Reduction;
import dev.rankwire.runtime.reduction.UserOperation;
import dev.rankwire.runtime.reduction.UserReduction;
import java.nio.ByteBuffer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An associative operation for reductions: predefined, like {@link MPI#SUM}, or the program's. */
public final class Op implements Freeable {
  /** The lambda form of {@link UserFunction#call(Object, Object, int, Datatype)}. */
  @FunctionalInterface
  public interface Function {
    void call(Object inVec, Object inOutVec, int count, Datatype datatype) throws MPIException;
  }

  /**
   * A function on native memory, such as one of C. The addresses are the origins of {@code count}
   * items that lie as the datatype says, and are valid only during the call.
   */
  @FunctionalInterface
  public interface AddressFunction {
    void call(long in, long inOut, long count, Datatype datatype) throws MPIException;
  }

  /** A program's function, which can be bound to a datatype. */
  private interface Definition {
    UserOperation bind(Datatype type);
  }

  private record Binding(Datatype type, Reduction reduction) {}

  private final @Nullable Operator operator;
  private final boolean commutative;
  private @Nullable Definition function;

  /** A collective reuses its last plan only if it is given the same reduction again. */
  private @Nullable Binding lastBinding;

  Op(Operator operator) {
    this.operator = operator;
    this.commutative = operator != Operator.REPLACE && operator != Operator.NO_OP;
  }

  /** The program's operation. Unless it commutes, operands are combined in order of rank. */
  public Op(UserFunction function, boolean commute) {
    this(commute, definitionOf(Errhandler.given(function, "the operation's function")));
  }

  private Op(boolean commute, Definition function) {
    this.operator = null;
    this.function = function;
    this.commutative = commute;
  }

  /** The program's operation as a lambda. */
  public Op(Function function, boolean commute) {
    this(adapt(Errhandler.given(function, "the operation's function")), commute);
  }

  /** The program's operation on native memory. */
  public static Op ofAddresses(AddressFunction function, boolean commute) {
    AddressFunction given = Errhandler.given(function, "the operation's function");
    return new Op(
        commute,
        type -> {
          Supplier<Datatype> handle = type.retained();
          return new AddressReduction(
              (in, inOut, count) -> given.call(in, inOut, count, handle.get()),
              Datatype.committed(type));
        });
  }

  /** Whether operands may be combined in any order. */
  public boolean isCommutative() {
    return commutative;
  }

  @Override
  public void free() throws MPIException {
    if (function == null) {
      throw Errhandler.raise(ErrorClass.OP, "the operation is predefined or already freed");
    }
    function = null;
  }

  /** True once freed. */
  public boolean isNull() {
    return operator == null && function == null;
  }

  /** Null for the program's own. */
  @Nullable Operator operator() {
    return operator;
  }

  /** Binds an argument to the datatype and buffers of its call. */
  static Reduction bind(@Nullable Op op, Datatype type, @Nullable Object in, @Nullable Object out) {
    TypeMap map = Datatype.committed(type);
    Operand operand = type.operand();
    Operator operator = op == null ? null : op.operator;
    if ((isForeignBytes(in) || isForeignBytes(out)) && map.dependsOnByteOrder()) {
      checkOrderIsIrrelevant(operator);
    }
    return operator != null && operand != null
        ? Reduction.of(operator, operand)
        : bindUser(op, type, map.size());
  }

  private static boolean isForeignBytes(@Nullable Object buffer) {
    return buffer instanceof ByteBuffer bytes && Buffers.isForeign(bytes) && bytes.capacity() > 0;
  }

  /** Bits can be combined in any order, but arithmetic on them would be silently wrong. */
  private static void checkOrderIsIrrelevant(@Nullable Operator operator) {
    if (operator != Operator.BAND && operator != Operator.BOR && operator != Operator.BXOR) {
      throw ValueOrder.needsNative(operator == null ? "a program's operation" : operator.name());
    }
  }

  private static Reduction bindUser(@Nullable Op op, Datatype type, long itemBytes) {
    if (op == null || op.function == null) {
      throw new MpiFailure(
          ErrorClass.OP,
          op == null || op.operator == null
              ? "the operation is null or was freed"
              : op.operator + " does not apply to a datatype that mixes predefined ones");
    }
    Binding last = op.lastBinding;
    if (last == null || last.type() != type) {
      last = new Binding(type, Reduction.user(op.function.bind(type), itemBytes, op.commutative));
      op.lastBinding = last;
    }
    return last.reduction();
  }

  private static Definition definitionOf(UserFunction function) {
    return type -> operationOf(function, type);
  }

  private static UserReduction operationOf(UserFunction function, Datatype type) {
    Supplier<Datatype> handle = type.retained();
    return new UserReduction(
        (in, inOut, count) -> {
          if (in instanceof ByteBuffer inBytes && inOut instanceof ByteBuffer inOutBytes) {
            function.call(inBytes, inOutBytes, count, handle.get());
          } else {
            function.call(in, inOut, count, handle.get());
          }
        },
        Datatype.committed(type),
        function.takesArrays() ? type.base() : null);
  }

  private static UserFunction adapt(Function lambda) {
    return new UserFunction() {
      @Override
      boolean takesArrays() {
        return true;
      }

      @Override
      public void call(Object inVec, Object inOutVec, int count, Datatype datatype) {
        lambda.call(inVec, inOutVec, count, datatype);
      }
    };
  }
}
