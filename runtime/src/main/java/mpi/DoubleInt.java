package mpi;

/** The layout of {@link MPI#DOUBLE_INT}, for {@link MPI#MINLOC} and {@link MPI#MAXLOC}. */
public final class DoubleInt extends Struct {
  private static final int INDEX = Double.BYTES;

  DoubleInt(Datatype type) {
    super(type);
  }

  @Override
  protected DoubleInt.Data newData() {
    return new DoubleInt.Data();
  }

  /** One pair in a buffer. */
  public final class Data extends Struct.Data {
    public double getValue() {
      return getDouble(0);
    }

    public int getIndex() {
      return getInt(INDEX);
    }

    public void putValue(double value) {
      putDouble(0, value);
    }

    public void putIndex(int index) {
      putInt(INDEX, index);
    }
  }
}
