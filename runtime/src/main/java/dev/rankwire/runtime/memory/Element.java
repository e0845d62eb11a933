package dev.rankwire.runtime.memory;

/** The primitive kinds that arrays and NIO buffers hold. */
public enum Element {
  BYTE(0),
  BOOLEAN(0),
  CHAR(1),
  SHORT(1),
  INT(2),
  LONG(3),
  FLOAT(2),
  DOUBLE(3);

  private final int shift;

  Element(int shift) {
    this.shift = shift;
  }

  public int bytes() {
    return 1 << shift;
  }

  /** The base-2 logarithm of {@link #bytes}. */
  public int shift() {
    return shift;
  }

  public Object newArray(int length) {
    return switch (this) {
      case BYTE -> new byte[length];
      case BOOLEAN -> new boolean[length];
      case CHAR -> new char[length];
      case SHORT -> new short[length];
      case INT -> new int[length];
      case LONG -> new long[length];
      case FLOAT -> new float[length];
      case DOUBLE -> new double[length];
    };
  }
}
