package mpi;

/** The layout of {@link MPI#INT2}, for {@link MPI#MINLOC} and {@link MPI#MAXLOC}. */
public final class Int2 extends Struct {
  private static final int INDEX = Integer.BYTES;

  Int2(Datatype type) {
    super(type);
  }

  @Override
  protected Int2.Data newData() {
    return new Int2.Data();
  }

  /** One pair in a buffer. */
  public final class Data extends Struct.Data {
    public int getValue() {
      return getInt(0);
    }

    public int getIndex() {
      return getInt(INDEX);
    }

    public void putValue(int value) {
      putInt(0, value);
    }

    public void putIndex(int index) {
      putInt(INDEX, index);
    }
  }
}
