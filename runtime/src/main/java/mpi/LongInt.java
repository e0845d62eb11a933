package mpi;

/** The layout of {@link MPI#LONG_INT}, for {@link MPI#MINLOC} and {@link MPI#MAXLOC}. */
public final class LongInt extends Struct {
  private static final int INDEX = Long.BYTES;

  LongInt(Datatype type) {
    super(type);
  }

  @Override
  protected LongInt.Data newData() {
    return new LongInt.Data();
  }

  /** One pair in a buffer. */
  public final class Data extends Struct.Data {
    public long getValue() {
      return getLong(0);
    }

    public int getIndex() {
      return getInt(INDEX);
    }

    public void putValue(long value) {
      putLong(0, value);
    }

    public void putIndex(int index) {
      putInt(INDEX, index);
    }
  }
}
