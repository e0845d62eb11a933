package mpi;

/** The layout of {@link MPI#FLOAT_INT}, for {@link MPI#MINLOC} and {@link MPI#MAXLOC}. */
public final class FloatInt extends Struct {
  private static final int INDEX = Integer.BYTES;

  FloatInt(Datatype type) {
    super(type);
  }

  @Override
  protected FloatInt.Data newData() {
    return new FloatInt.Data();
  }

  /** One pair in a buffer. */
  public final class Data extends Struct.Data {
    public float getValue() {
      return getFloat(0);
    }

    public int getIndex() {
      return getInt(INDEX);
    }

    public void putValue(float value) {
      putFloat(0, value);
    }

    public void putIndex(int index) {
      putInt(INDEX, index);
    }
  }
}
