package dev.rankwire.mpj;

import dev.rankwire.runtime.memory.Region;
import java.lang.reflect.Array;
import java.util.Arrays;
import mpi.Datatype;
import mpi.MPI;
import mpi.Op;
import org.jspecify.annotations.Nullable;

/** A reduction's operation. */
public final class Operation {
  /** Sets {@code count} items of {@code inOut} to {@code in op inOut}. */
  public interface Function {
    void call(Object in, Object inOut, int count, ItemType type);
  }

  /** The arguments that the runtime's reduction takes. */
  record Binding(ItemType type, int items, int count, Datatype datatype, Op op) {}

  public static final Operation MAX = new Operation(MPI.MAX);
  public static final Operation MIN = new Operation(MPI.MIN);
  public static final Operation SUM = new Operation(MPI.SUM);
  public static final Operation PROD = new Operation(MPI.PROD);
  public static final Operation LAND = new Operation(MPI.LAND);
  public static final Operation BAND = new Operation(MPI.BAND);
  public static final Operation LOR = new Operation(MPI.LOR);
  public static final Operation BOR = new Operation(MPI.BOR);
  public static final Operation LXOR = new Operation(MPI.LXOR);
  public static final Operation BXOR = new Operation(MPI.BXOR);
  public static final Operation MAXLOC = new Operation(new Extremes(1), true);
  public static final Operation MINLOC = new Operation(new Extremes(-1), true);

  private final @Nullable Op predefined;
  private final @Nullable Function function;
  private final boolean commutes;
  private volatile @Nullable Binding last;

  private Operation(Op predefined) {
    this.predefined = predefined;
    this.function = null;
    this.commutes = true;
  }

  public Operation(Function function, boolean commutes) {
    this.predefined = null;
    this.function = function;
    this.commutes = commutes;
  }

  boolean isPredefined() {
    return predefined != null;
  }

  /**
   * A function gets all the items in one call, as it does in MPJ Express, since it may take them
   * for one record. So to the runtime they are one item.
   */
  Binding bind(ItemType type, int count) {
    if (predefined != null) {
      return new Binding(type, count, count, type.datatype, predefined);
    } else if (function instanceof Extremes) {
      Extremes.check(type);
    }
    Binding binding = last;
    if (binding == null || !binding.type.equals(type) || binding.items != count) {
      Op.Function whole = (in, inOut, _, _) -> combine(in, inOut, count, type);
      binding =
          new Binding(type, count, 1, type.contiguous(count).datatype, new Op(whole, commutes));
      last = binding;
    }
    return binding;
  }

  /** Combines what {@link Items#objects} gave two ranks for {@code count} items. */
  Object[] combineObjects(Object[] in, Object[] inOut, int count, ItemType type) {
    if (type.dense) {
      function().call(in, inOut, count, type);
      return inOut;
    }
    Items left = laidOut(in, count, type);
    Items right = laidOut(inOut, count, type);
    function().call(left.objectArray(), right.objectArray(), count, type);
    return right.objects();
  }

  /** Throws on every rank alike, where {@link #combineObjects} is called on only some. */
  void checkSuitsObjects() {
    if (function == null || function instanceof Extremes) {
      throw Errors.of("MPI.OBJECT is reduced only by an Op of a User_function");
    }
  }

  private Function function() {
    return Errors.given(function, "the operation's function");
  }

  private static Items laidOut(Object[] values, int count, ItemType type) {
    long length = Math.max(0, count - 1L) * type.extent() + type.reach();
    Object[] array = Arrays.copyOf(Arrays.copyOf(values, 0), ItemType.narrowed(length));
    Items items = new Items(array, 0, count, type);
    items.store(values);
    return items;
  }

  private void combine(Object in, Object inOut, int count, ItemType type) {
    if (in.getClass() == type.base.array) {
      function().call(in, inOut, count, type);
      return;
    }
    // The runtime lays a struct out in bytes.
    Object result = retyped(inOut, type.base);
    function().call(retyped(in, type.base), result, count, type);
    Region.of(result).copyTo(0, Region.of(inOut), 0, Region.of(result).size());
  }

  private static Object retyped(Object bytes, BaseType base) {
    Object array = Array.newInstance(base.element, Array.getLength(bytes) / base.bytes);
    Region.of(bytes).copyTo(0, Region.of(array), 0, Region.of(array).size());
    return array;
  }
}
