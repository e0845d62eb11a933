package mpi;

/** The layout of {@link MPI#SHORT_INT}, for {@link MPI#MINLOC} and {@link MPI#MAXLOC}. */
public final class ShortInt extends Struct {
  private static final int INDEX = Integer.BYTES;

  ShortInt(Datatype type) {
    super(type);
  }

  @Override
  protected ShortInt.Data newData() {
    return new ShortInt.Data();
  }

  /** One pair in a buffer. */
  public final class Data extends Struct.Data {
    public short getValue() {
      return getShort(0);
    }

    public int getIndex() {
      return getInt(INDEX);
    }

    public void putValue(short value) {
      putShort(0, value);
    }

    public void putIndex(int index) {
      putInt(INDEX, index);
    }
  }
}
