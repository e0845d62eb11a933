package mpi;

import dev.rankwire.mpj.BaseType;
import dev.rankwire.mpj.Errors;
import dev.rankwire.mpj.ItemType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A datatype. All its sizes, bounds and displacements count array elements, and never bytes. */
public abstract class Datatype implements Freeable {
  private static final class Defined extends Datatype {
    Defined(ItemType type) {
      super(type);
    }
  }

  /** MPJ Express's number for the type of its arrays. */
  public int baseType;

  private final ItemType type;

  /** The same as {@link MPI#NULL}. */
  public Datatype() {
    this(ItemType.of(BaseType.NULL));
  }

  private Datatype(ItemType type) {
    this.type = type;
    baseType = type.code();
    type.setHandle(this);
  }

  static Datatype wrap(ItemType type) {
    return new Defined(type);
  }

  static Datatype wrap(BaseType base) {
    return wrap(ItemType.of(base));
  }

  static ItemType of(@Nullable Datatype datatype) {
    return Errors.given(datatype, "the datatype").type;
  }

  public int getType() {
    return baseType;
  }

  /** The bytes in one item, or 0 for objects. */
  public int getByteSize() {
    return type.bytes();
  }

  public int Extent() throws MPIException {
    return type.extent();
  }

  public int Size() throws MPIException {
    return type.size();
  }

  public int Lb() throws MPIException {
    return type.lowerBound();
  }

  public int Ub() throws MPIException {
    return type.upperBound();
  }

  /** Does nothing: a datatype can be used at once. */
  public void Commit() throws MPIException {}

  @Override
  public void free() {}

  public static Datatype Contiguous(int count, Datatype oldtype) throws MPIException {
    return wrap(of(oldtype).contiguous(count));
  }

  public static Datatype Vector(int count, int blocklength, int stride, Datatype oldtype)
      throws MPIException {
    return wrap(of(oldtype).vector(count, blocklength, (long) stride * oldtype.Extent()));
  }

  public static Datatype Hvector(int count, int blocklength, int stride, Datatype oldtype)
      throws MPIException {
    return wrap(of(oldtype).vector(count, blocklength, stride));
  }

  public static Datatype Indexed(int[] blocklengths, int[] displacements, Datatype oldtype)
      throws MPIException {
    return wrap(of(oldtype).indexed(blocklengths, displacements, oldtype.Extent()));
  }

  public static Datatype Hindexed(int[] blocklengths, int[] displacements, Datatype oldtype)
      throws MPIException {
    return wrap(of(oldtype).indexed(blocklengths, displacements, 1));
  }

  /** The types must have one base type, apart from {@link MPI#LB} and {@link MPI#UB}. */
  public static Datatype Struct(int[] blocklengths, int[] displacements, Datatype[] types)
      throws MPIException {
    ItemType[] parts =
        Arrays.stream(types).limit(blocklengths.length).map(Datatype::of).toArray(ItemType[]::new);
    return wrap(ItemType.struct(blocklengths, displacements, parts));
  }
}
