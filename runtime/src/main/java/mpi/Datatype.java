package mpi;

import static mpi.TypeArguments.checkLength;
import static mpi.TypeArguments.filled;
import static mpi.TypeArguments.leading;
import static mpi.TypeArguments.lengthOf;
import static mpi.TypeArguments.listOf;
import static mpi.TypeArguments.slowestFirst;
import static mpi.TypeArguments.widened;

import dev.rankwire.runtime.attribute.Attributes;
import dev.rankwire.runtime.datatype.ArrayTypes;
import dev.rankwire.runtime.datatype.Axis;
import dev.rankwire.runtime.datatype.BasicType;
import dev.rankwire.runtime.datatype.TypeConstructors;
import dev.rankwire.runtime.datatype.TypeMap;
import dev.rankwire.runtime.datatype.TypeTree;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Element;
import dev.rankwire.runtime.reduction.Operand;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The layout of one item in a buffer. As in Open MPI, {@link #getSize}, {@link #getExtent} and the
 * like count base elements: those of the predefined type that this one was built from, which are
 * bytes for a struct or pair. The methods whose names end in {@code Bytes} count bytes.
 */
public final class Datatype implements Freeable, Cloneable {
  /** The constructor that made a datatype. */
  public enum Combiner {
    NAMED,
    DUP,
    CONTIGUOUS,
    VECTOR,
    HVECTOR,
    INDEXED,
    HINDEXED,
    INDEXED_BLOCK,
    HINDEXED_BLOCK,
    STRUCT,
    SUBARRAY,
    DARRAY,
    RESIZED,
    F90_INTEGER,
    F90_REAL,
    F90_COMPLEX
  }

  /**
   * The arguments of the constructor that made a datatype, in the standard's order. Counts are in
   * {@code integers}, and what the constructor took in bytes is in {@code addresses}.
   */
  public record Contents(List<Long> integers, List<Long> addresses, List<Datatype> datatypes) {}

  /** What stays the same for the life of a datatype, and outlives its handle. */
  private record Recipe(
      TypeTree tree,
      Element base,
      Combiner combiner,
      List<Long> integers,
      List<Long> addresses,
      List<Recipe> parts,
      @Nullable Datatype predefined) {
    TypeMap map() {
      return tree.map();
    }
  }

  private static final KeyvalCalls<Datatype> KEYS = new KeyvalCalls<>();

  private final Attributes<Datatype> attributes = KEYS.newAttributes();
  private final @Nullable Operand operand;

  /** Null in {@link MPI#DATATYPE_NULL}, and once freed. */
  private @Nullable Recipe recipe;

  /** The map while it may be used in communication, so that a call tests one field. */
  private @Nullable TypeMap committed;

  private String name = "";

  /** The null datatype. */
  Datatype() {
    operand = null;
    name = "MPI_DATATYPE_NULL";
  }

  /** A predefined datatype. */
  Datatype(String name, BasicType basic, Element base) {
    this(name, TypeMap.of(basic), base, Combiner.NAMED, List.of());
  }

  /** A datatype that cannot be freed, and needs no commit. */
  Datatype(String name, TypeMap map, Element base, Combiner combiner, List<Long> integers) {
    this.name = name;
    operand = Operand.of(Objects.requireNonNull(map.basic()));
    recipe =
        new Recipe(
            new TypeTree.Predefined(map), base, combiner, integers, List.of(), List.of(), this);
    committed = map;
  }

  private Datatype(Recipe recipe) {
    BasicType basic = recipe.map().basic();
    this.operand = basic == null ? null : Operand.of(basic);
    this.recipe = recipe;
  }

  /** The lower bound in base elements. */
  public int getLb() throws MPIException {
    return inBaseElements(getLbBytes());
  }

  /** The distance from one item to the next in base elements. */
  public int getExtent() throws MPIException {
    return inBaseElements(getExtentBytes());
  }

  /** Where the data starts, in base elements, whatever resizing did. */
  public int getTrueLb() throws MPIException {
    return inBaseElements(getTrueLbBytes());
  }

  /** The base elements from the start of the data to its end, whatever resizing did. */
  public int getTrueExtent() throws MPIException {
    return inBaseElements(getTrueExtentBytes());
  }

  /** The base elements of data in one item, or {@link MPI#UNDEFINED} beyond an int. */
  public int getSize() throws MPIException {
    return inBaseElements(getSizeBytes());
  }

  /** {@link #getLb} in bytes. */
  public long getLbBytes() throws MPIException {
    return live().map().lowerBound();
  }

  /** {@link #getExtent} in bytes. */
  public long getExtentBytes() throws MPIException {
    return live().map().extent();
  }

  /** {@link #getTrueLb} in bytes. */
  public long getTrueLbBytes() throws MPIException {
    return live().map().trueLowerBound();
  }

  /** {@link #getTrueExtent} in bytes. */
  public long getTrueExtentBytes() throws MPIException {
    return live().map().trueExtent();
  }

  /** {@link #getSize} in bytes. */
  public long getSizeBytes() throws MPIException {
    return live().map().size();
  }

  /** Makes the datatype usable in communication. */
  public void commit() throws MPIException {
    committed = live().map();
  }

  @Override
  public void free() throws MPIException {
    if (live().predefined() != null) {
      throw Errhandler.raise(ErrorClass.TYPE, "a predefined datatype cannot be freed");
    }
    Errhandler.guard(() -> attributes.clear(this));
    recipe = null;
    committed = null;
  }

  /** True for {@link MPI#DATATYPE_NULL}, and once freed. */
  public boolean isNull() {
    return recipe == null;
  }

  /** The same as {@link #dup}. */
  @Override
  public Datatype clone() {
    return dup();
  }

  /** A copy with the same attributes, committed if this one is. */
  public Datatype dup() throws MPIException {
    Datatype copy = derive(Combiner.DUP, this, old -> old, List.of(), List.of());
    copy.committed = committed;
    Errhandler.guard(() -> attributes.copyTo(this, copy.attributes));
    return copy;
  }

  /** {@code count} items, one after another. */
  public static Datatype createContiguous(int count, Datatype oldType) throws MPIException {
    return createContiguous((long) count, oldType);
  }

  /** {@code count} items, one after another. */
  public static Datatype createContiguous(long count, Datatype oldType) throws MPIException {
    return derive(
        Combiner.CONTIGUOUS,
        oldType,
        old -> TypeConstructors.contiguous(count, old),
        List.of(count),
        List.of());
  }

  /** {@code count} blocks of items, whose starts are {@code stride} items apart. */
  public static Datatype createVector(int count, int blockLength, int stride, Datatype oldType)
      throws MPIException {
    return createVector((long) count, blockLength, stride, oldType);
  }

  /** {@code count} blocks of items, whose starts are {@code stride} items apart. */
  public static Datatype createVector(long count, long blockLength, long stride, Datatype oldType)
      throws MPIException {
    return derive(
        Combiner.VECTOR,
        oldType,
        old -> TypeConstructors.vector(count, blockLength, inBytes(stride, old), old),
        List.of(count, blockLength, stride),
        List.of());
  }

  /** {@code count} blocks of items, whose starts are {@code stride} bytes apart. */
  public static Datatype createHVector(int count, int blockLength, int stride, Datatype oldType)
      throws MPIException {
    return createHVector((long) count, blockLength, stride, oldType);
  }

  /** {@code count} blocks of items, whose starts are {@code stride} bytes apart. */
  public static Datatype createHVector(long count, long blockLength, long stride, Datatype oldType)
      throws MPIException {
    return derive(
        Combiner.HVECTOR,
        oldType,
        old -> TypeConstructors.vector(count, blockLength, stride, old),
        List.of(count, blockLength),
        List.of(stride));
  }

  /** Blocks of items, each at a displacement in items. */
  public static Datatype createIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
      throws MPIException {
    return createIndexed(widened(blockLengths), widened(displacements), oldType);
  }

  /** Blocks of items, each at a displacement in items. */
  public static Datatype createIndexed(long[] blockLengths, long[] displacements, Datatype oldType)
      throws MPIException {
    int count = lengthOf(blockLengths);
    long[] lengths = blockLengths.clone();
    long[] starts = leading(displacements, count);
    return derive(
        Combiner.INDEXED,
        oldType,
        old -> blocks(lengths, inBytes(starts, old), old),
        listOf(new long[] {count}, lengths, starts),
        List.of());
  }

  /** Blocks of items, each at a displacement in bytes. */
  public static Datatype createHIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
      throws MPIException {
    return createHIndexed(blockLengths, widened(displacements), oldType);
  }

  /** Blocks of items, each at a displacement in bytes. */
  public static Datatype createHIndexed(int[] blockLengths, long[] displacements, Datatype oldType)
      throws MPIException {
    return createHIndexed(widened(blockLengths), displacements, oldType);
  }

  /** Blocks of items, each at a displacement in bytes. */
  public static Datatype createHIndexed(long[] blockLengths, long[] displacements, Datatype oldType)
      throws MPIException {
    int count = lengthOf(blockLengths);
    long[] lengths = blockLengths.clone();
    long[] starts = leading(displacements, count);
    return derive(
        Combiner.HINDEXED,
        oldType,
        old -> blocks(lengths, starts, old),
        listOf(new long[] {count}, lengths),
        listOf(starts));
  }

  /** Blocks of one length, each at a displacement in items. */
  public static Datatype createIndexedBlock(int blockLength, int[] displacements, Datatype oldType)
      throws MPIException {
    return createIndexedBlock(blockLength, widened(displacements), oldType);
  }

  /** Blocks of one length, each at a displacement in items. */
  public static Datatype createIndexedBlock(
      long blockLength, long[] displacements, Datatype oldType) throws MPIException {
    int count = lengthOf(displacements);
    long[] starts = displacements.clone();
    return derive(
        Combiner.INDEXED_BLOCK,
        oldType,
        old -> blocks(filled(count, blockLength), inBytes(starts, old), old),
        listOf(new long[] {count, blockLength}, starts),
        List.of());
  }

  /** Blocks of one length, each at a displacement in bytes. */
  public static Datatype createHIndexedBlock(int blockLength, int[] displacements, Datatype oldType)
      throws MPIException {
    return createHIndexedBlock(blockLength, widened(displacements), oldType);
  }

  /** Blocks of one length, each at a displacement in bytes. */
  public static Datatype createHIndexedBlock(
      int blockLength, long[] displacements, Datatype oldType) throws MPIException {
    return createHIndexedBlock((long) blockLength, displacements, oldType);
  }

  /** Blocks of one length, each at a displacement in bytes. */
  public static Datatype createHIndexedBlock(
      long blockLength, long[] displacements, Datatype oldType) throws MPIException {
    int count = lengthOf(displacements);
    long[] starts = displacements.clone();
    return derive(
        Combiner.HINDEXED_BLOCK,
        oldType,
        old -> blocks(filled(count, blockLength), starts, old),
        List.of((long) count, blockLength),
        listOf(starts));
  }

  /** Blocks that each have their own datatype and a displacement in bytes. */
  public static Datatype createStruct(int[] blockLengths, int[] displacements, Datatype[] types)
      throws MPIException {
    return createStruct(blockLengths, widened(displacements), types);
  }

  /** Blocks that each have their own datatype and a displacement in bytes. */
  public static Datatype createStruct(int[] blockLengths, long[] displacements, Datatype[] types)
      throws MPIException {
    return createStruct(widened(blockLengths), displacements, types);
  }

  /** Blocks that each have their own datatype and a displacement in bytes. */
  public static Datatype createStruct(long[] blockLengths, long[] displacements, Datatype[] types)
      throws MPIException {
    int count = lengthOf(blockLengths);
    checkLength(Errhandler.given(types, "the array of datatypes").length, count);
    long[] starts = leading(displacements, count);
    TypeTree tree =
        build(
            () ->
                new TypeTree.Struct(
                    blockLengths,
                    starts,
                    Arrays.stream(types, 0, count).map(Datatype::treeOf).toList()));
    List<Recipe> parts = Arrays.stream(types, 0, count).map(Datatype::live).toList();
    return new Datatype(
        new Recipe(
            tree,
            Element.BYTE,
            Combiner.STRUCT,
            listOf(new long[] {count}, blockLengths),
            listOf(starts),
            parts,
            null));
  }

  /** The same data with another lower bound and extent, both in bytes. */
  public static Datatype createResized(Datatype oldType, int lb, int extent) throws MPIException {
    return createResized(oldType, (long) lb, extent);
  }

  /** The same data with another lower bound and extent, both in bytes. */
  public static Datatype createResized(Datatype oldType, long lb, long extent) throws MPIException {
    return derive(
        Combiner.RESIZED,
        oldType,
        old -> TypeConstructors.resized(old, lb, extent),
        List.of(),
        List.of(lb, extent));
  }

  /**
   * A rectangular block of a multidimensional array, with the extent of the whole array.
   *
   * @param order {@link MPI#ORDER_C} if the last index varies fastest, or {@link MPI#ORDER_FORTRAN}
   */
  public static Datatype createSubarray(
      int[] sizes, int[] subsizes, int[] starts, int order, Datatype oldType) throws MPIException {
    return createSubarray(widened(sizes), widened(subsizes), widened(starts), order, oldType);
  }

  /** The same, with {@code long} sizes. */
  public static Datatype createSubarray(
      long[] sizes, long[] subsizes, long[] starts, int order, Datatype oldType)
      throws MPIException {
    int dims = lengthOf(sizes);
    List<Long> integers =
        listOf(
            new long[] {dims},
            sizes,
            leading(subsizes, dims),
            leading(starts, dims),
            new long[] {order});
    return deriveArray(
        Combiner.SUBARRAY,
        oldType,
        () -> ArrayTypes.subarray(sizes, subsizes, starts),
        order,
        integers);
  }

  /**
   * The elements that {@code rank} owns of an array that is distributed over a row-major grid of
   * {@code size} ranks, with the extent of the whole array.
   *
   * @param distributions for each dimension, one of the {@code MPI.DISTRIBUTE_} constants
   * @param blockLengths for each dimension, a length or {@link MPI#DISTRIBUTE_DFLT_DARG}
   */
  public static Datatype createDarray(
      int size,
      int rank,
      int[] sizes,
      int[] distributions,
      int[] blockLengths,
      int[] grid,
      int order,
      Datatype oldType)
      throws MPIException {
    return createDarray(
        size, rank, widened(sizes), distributions, blockLengths, grid, order, oldType);
  }

  /** The same, with {@code long} sizes. */
  public static Datatype createDarray(
      int size,
      int rank,
      long[] sizes,
      int[] distributions,
      int[] blockLengths,
      int[] grid,
      int order,
      Datatype oldType)
      throws MPIException {
    int dims = lengthOf(sizes);
    int[] ranks = leading(grid, dims);
    List<Long> integers =
        listOf(
            new long[] {size, rank, dims},
            sizes,
            widened(leading(distributions, dims)),
            widened(leading(blockLengths, dims)),
            widened(ranks),
            new long[] {order});
    return deriveArray(
        Combiner.DARRAY,
        oldType,
        () -> ArrayTypes.darray(size, rank, sizes, distributions, blockLengths, ranks),
        order,
        integers);
  }

  /** The predefined datatype of {@code bytes} in one of the {@code MPI.TYPECLASS_} classes. */
  public static Datatype matchSize(int typeClass, int bytes) throws MPIException {
    List<Datatype> candidates =
        switch (typeClass) {
          case MPI.TYPECLASS_INTEGER ->
              List.of(MPI.BYTE, MPI.SHORT, MPI.INT, MPI.LONG, NativeTypes.INTEGER16);
          case MPI.TYPECLASS_REAL ->
              List.of(NativeTypes.REAL2, MPI.FLOAT, MPI.DOUBLE, MPI.FLOAT128);
          case MPI.TYPECLASS_COMPLEX ->
              List.of(
                  NativeTypes.COMPLEX4,
                  MPI.FLOAT_COMPLEX,
                  MPI.DOUBLE_COMPLEX,
                  NativeTypes.COMPLEX32);
          default -> List.of();
        };
    for (Datatype candidate : candidates) {
      if (candidate.getSizeBytes() == bytes) {
        return candidate;
      }
    }
    throw Errhandler.raise(
        ErrorClass.ARG, "no datatype of class " + typeClass + " has " + bytes + " bytes");
  }

  /**
   * The predefined pair of a value and an index for {@link MPI#MINLOC} and {@link MPI#MAXLOC}, or
   * {@link MPI#DATATYPE_NULL} if there is none.
   */
  public static Datatype getValueIndex(Datatype valueType, Datatype indexType) throws MPIException {
    Errhandler.guard(() -> List.of(treeOf(valueType), treeOf(indexType)));
    return NativeTypes.pairOf(valueType, indexType);
  }

  /** Fortran's {@code integer(selected_int_kind(range))}, which is predefined. */
  public static Datatype createF90Integer(int range) throws MPIException {
    return Errhandler.guard(() -> FortranKinds.integer(range));
  }

  /**
   * Fortran's {@code real(selected_real_kind(precision, range))}, which is predefined. Either
   * argument may be {@link MPI#UNDEFINED}.
   */
  public static Datatype createF90Real(int precision, int range) throws MPIException {
    return Errhandler.guard(() -> FortranKinds.floating(Combiner.F90_REAL, precision, range));
  }

  /** As {@link #createF90Real}, for a complex number. */
  public static Datatype createF90Complex(int precision, int range) throws MPIException {
    return Errhandler.guard(() -> FortranKinds.floating(Combiner.F90_COMPLEX, precision, range));
  }

  /**
   * The constructor that made this datatype. With the sizes of the lists in {@link #getContents},
   * it is what MPI_Type_get_envelope returns.
   */
  public Combiner getCombiner() throws MPIException {
    return live().combiner();
  }

  /** The constructor's arguments, with a new handle for each derived datatype among them. */
  public Contents getContents() throws MPIException {
    Recipe made = live();
    if (made.combiner() == Combiner.NAMED) {
      throw Errhandler.raise(ErrorClass.TYPE, "a predefined datatype has no contents");
    }
    List<Datatype> parts =
        made.parts().stream()
            .map(part -> part.predefined() != null ? part.predefined() : new Datatype(part))
            .toList();
    return new Contents(made.integers(), made.addresses(), parts);
  }

  /** The bytes that {@link #packExternal} writes for {@code count} items. */
  public long packExternalSize(String representation, long count) throws MPIException {
    return Errhandler.guard(() -> PackCalls.external(representation).sizeOf(count, mapOf(this)));
  }

  /**
   * Packs items into a byte buffer at {@code position}, and returns the position after them.
   *
   * @param representation {@code "external32"}: big-endian, with the standard's sizes
   */
  public long packExternal(
      String representation, Object inbuf, long count, Object outbuf, long position)
      throws MPIException {
    return Errhandler.guard(
        () ->
            PackCalls.pack(
                PackCalls.external(representation), inbuf, count, this, outbuf, position));
  }

  /** The reverse of {@link #packExternal}. */
  public long unpackExternal(
      String representation, Object inbuf, long position, Object outbuf, long count)
      throws MPIException {
    return Errhandler.guard(
        () ->
            PackCalls.unpack(
                PackCalls.external(representation), inbuf, position, outbuf, count, this));
  }

  /** Names the datatype. A name is cut to fewer than {@link MPI#MAX_OBJECT_NAME} characters. */
  public void setName(String name) throws MPIException {
    live();
    this.name = Errhandler.guard(() -> MPI.objectName(name));
  }

  /** The name, which is empty if none was set. */
  public String getName() throws MPIException {
    live();
    return name;
  }

  /** A key for attributes that {@link #dup} copies. */
  public static int createKeyval() throws MPIException {
    return createKeyval(new AttributeCallbacks<>() {});
  }

  /** A key for attributes with callbacks. */
  public static int createKeyval(AttributeCallbacks<Datatype> callbacks) throws MPIException {
    return KEYS.create(callbacks);
  }

  /** Frees a key. Attributes that already have it stay. */
  public static void freeKeyval(int keyval) throws MPIException {
    KEYS.free(keyval);
  }

  /** Caches a value on this datatype. */
  public void setAttr(int keyval, Object value) throws MPIException {
    live();
    Errhandler.guard(() -> attributes.set(this, keyval, value));
  }

  /** The cached value, or null if there is none. */
  public @Nullable Object getAttr(int keyval) throws MPIException {
    live();
    try {
      return attributes.get(keyval);
    } catch (MpiFailure e) {
      throw Errhandler.raise(e);
    }
  }

  /** Removes a cached value. */
  public void deleteAttr(int keyval) throws MPIException {
    live();
    Errhandler.guard(() -> attributes.delete(this, keyval));
  }

  /** The map of an argument that is to be used in communication. */
  static TypeMap committed(@Nullable Datatype type) {
    TypeMap map = type == null ? null : type.committed;
    if (map == null) {
      throw unusable(type);
    }
    return map;
  }

  /** The map of an argument that need not be committed. */
  static TypeMap mapOf(@Nullable Datatype type) {
    return treeOf(type).map();
  }

  static TypeTree treeOf(@Nullable Datatype type) {
    if (type == null || type.recipe == null) {
      throw unusable(type);
    }
    return type.recipe.tree();
  }

  private static MpiFailure unusable(@Nullable Datatype type) {
    return new MpiFailure(
        ErrorClass.TYPE,
        type == null || type.isNull()
            ? "the datatype is null or was freed"
            : "the datatype is not committed; call commit() first");
  }

  /** What predefined operations see, or null if the datatype mixes predefined ones. */
  @Nullable Operand operand() {
    return operand;
  }

  /** The kind of array in which a {@link UserFunction} gets items of this datatype. */
  Element base() {
    return live().base();
  }

  /** This datatype, or once it is freed a stand-in, for an operation that is still running. */
  Supplier<Datatype> retained() {
    Recipe kept = live();
    return () -> isNull() ? new Datatype(kept) : this;
  }

  private Recipe live() {
    if (recipe == null) {
      throw Errhandler.raise(unusable(this));
    }
    return recipe;
  }

  private int inBaseElements(long bytes) {
    return MPI.narrowed(bytes / base().bytes());
  }

  private static Datatype derive(
      Combiner combiner,
      Datatype oldType,
      UnaryOperator<TypeMap> constructor,
      List<Long> integers,
      List<Long> addresses) {
    TypeTree tree = build(() -> new TypeTree.Derived(treeOf(oldType), constructor));
    Recipe old = oldType.live();
    return new Datatype(
        new Recipe(tree, old.base(), combiner, integers, addresses, List.of(old), null));
  }

  private static Datatype deriveArray(
      Combiner combiner,
      Datatype oldType,
      Supplier<List<Axis>> selection,
      int order,
      List<Long> integers) {
    List<Axis> axes = build(() -> slowestFirst(selection.get(), order));
    return derive(combiner, oldType, old -> TypeConstructors.array(axes, old), integers, List.of());
  }

  private static <T> T build(Supplier<T> constructor) {
    try {
      return Errhandler.guard(constructor);
    } catch (ArithmeticException e) {
      throw Errhandler.raise(ErrorClass.ARG, "the datatype would span more than 2^63 bytes");
    }
  }

  private static TypeMap blocks(long[] blockLengths, long[] displacements, TypeMap old) {
    return TypeConstructors.struct(blockLengths, displacements, i -> old);
  }

  private static long inBytes(long items, TypeMap type) {
    return Math.multiplyExact(items, type.extent());
  }

  private static long[] inBytes(long[] items, TypeMap type) {
    return Arrays.stream(items).map(item -> inBytes(item, type)).toArray();
  }
}
