package mpi;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record's layout in a byte buffer. A subclass adds its fields in order, keeps the offsets that
 * the {@code add} methods return, and reads and writes them in its own subclass of {@link Data}.
 * Fields follow each other without padding, and the whole is padded to its widest primitive.
 */
@SuppressWarnings("TypeParameterUnusedInFormals") // The signatures are Open MPI's.
public abstract class Struct {
  private record Field(int offset, int length, Datatype type) {}

  private static final ByteBuffer UNPLACED = ByteBuffer.allocate(0);

  private final List<Field> fields = new ArrayList<>();
  private int end;
  private @Nullable Datatype type;

  public Struct() {}

  Struct(Datatype predefined) {
    type = predefined;
  }

  /** The bytes from one record to the next. No field can be added afterwards. */
  public final int getExtent() throws MPIException {
    return Math.toIntExact(getType().getExtentBytes());
  }

  /** The committed datatype of one record. No field can be added afterwards. */
  public final synchronized Datatype getType() throws MPIException {
    if (type == null) {
      type =
          Datatype.createStruct(
              fields.stream().mapToInt(Field::length).toArray(),
              fields.stream().mapToInt(Field::offset).toArray(),
              fields.stream().map(Field::type).toArray(Datatype[]::new));
      type.commit();
    }
    return type;
  }

  /** A new instance of the subclass's {@link Data}. */
  protected abstract Data newData();

  /** A view of the first record in {@code buffer}. */
  public final <T extends Data> T getData(ByteBuffer buffer) throws MPIException {
    return getData(buffer, 0);
  }

  /**
   * A view of record {@code index}.
   *
   * @throws MPIException of class {@link MPI#ERR_BUFFER} unless the buffer is in native byte order,
   *     or all fields are bytes
   */
  public final <T extends Data> T getData(ByteBuffer buffer, int index) throws MPIException {
    return dataAt(Buffers.nativeView(buffer, getType()), Math.multiplyExact(index, getExtent()));
  }

  /** A view of the first record in {@code array}. */
  public final <T extends Data> T getData(byte[] array) throws MPIException {
    return getData(array, 0);
  }

  /** A view of record {@code index}. */
  public final <T extends Data> T getData(byte[] array, int index) throws MPIException {
    return getData(MPI.slice(array, 0), index);
  }

  @SuppressWarnings("unchecked") // The caller names the class that newData returns.
  private <T extends Data> T dataAt(ByteBuffer buffer, int offset) {
    Data data = newData();
    data.buffer = buffer;
    data.offset = offset;
    return (T) data;
  }

  /** Leaves a gap, so that the next field starts at byte {@code offset}. */
  public final Struct setOffset(int offset) {
    if (offset < end) {
      throw new IllegalArgumentException(
          "offset " + offset + " is inside the fields so far, which end at " + end);
    }
    end = offset;
    return this;
  }

  /** Adds one byte, and returns its offset. */
  public final int addByte() {
    return addByte(1);
  }

  /** Adds an array of bytes, and returns its offset. */
  public final int addByte(int length) {
    return addData(MPI.BYTE, length);
  }

  /** Adds one char, and returns its offset. */
  public final int addChar() {
    return addChar(1);
  }

  /** Adds an array of chars, and returns its offset. */
  public final int addChar(int length) {
    return addData(MPI.CHAR, length);
  }

  /** Adds one short, and returns its offset. */
  public final int addShort() {
    return addShort(1);
  }

  /** Adds an array of shorts, and returns its offset. */
  public final int addShort(int length) {
    return addData(MPI.SHORT, length);
  }

  /** Adds one int, and returns its offset. */
  public final int addInt() {
    return addInt(1);
  }

  /** Adds an array of ints, and returns its offset. */
  public final int addInt(int length) {
    return addData(MPI.INT, length);
  }

  /** Adds one long, and returns its offset. */
  public final int addLong() {
    return addLong(1);
  }

  /** Adds an array of longs, and returns its offset. */
  public final int addLong(int length) {
    return addData(MPI.LONG, length);
  }

  /** Adds one float, and returns its offset. */
  public final int addFloat() {
    return addFloat(1);
  }

  /** Adds an array of floats, and returns its offset. */
  public final int addFloat(int length) {
    return addData(MPI.FLOAT, length);
  }

  /** Adds one double, and returns its offset. */
  public final int addDouble() {
    return addDouble(1);
  }

  /** Adds an array of doubles, and returns its offset. */
  public final int addDouble(int length) {
    return addData(MPI.DOUBLE, length);
  }

  /** Adds a nested record, and returns its offset. */
  public final int addStruct(Struct struct) throws MPIException {
    return addStruct(struct, 1);
  }

  /** Adds an array of nested records, and returns its offset. */
  public final int addStruct(Struct struct, int length) throws MPIException {
    return addData(struct.getType(), length);
  }

  /** Adds an item of any datatype, and returns its offset. */
  public final int addData(Datatype type) throws MPIException {
    return addData(type, 1);
  }

  /** Adds an array of any datatype, and returns its offset. */
  public final int addData(Datatype type, int length) throws MPIException {
    if (this.type != null) {
      throw new IllegalStateException("a struct that has been used cannot gain fields");
    }
    int offset = end;
    end = Math.toIntExact(offset + length * type.getExtentBytes());
    fields.add(new Field(offset, length, type));
    return offset;
  }

  /**
   * One record in a buffer. A {@code field} is an offset that an {@code add} method returned, and
   * an {@code index} counts within an array field.
   */
  @SuppressWarnings("ClassCanBeStatic") // Subclasses are written against an inner class.
  public abstract class Data {
    private ByteBuffer buffer = UNPLACED;
    private int offset;

    /** The buffer from this record on, which is what a call needs to send it. */
    public final ByteBuffer getBuffer() {
      return MPI.slice(buffer, offset);
    }

    protected final byte getByte(int field) {
      return getByte(field, 0);
    }

    protected final byte getByte(int field, int index) {
      return buffer.get(offset + field + index);
    }

    protected final void putByte(int field, byte value) {
      putByte(field, 0, value);
    }

    protected final void putByte(int field, int index, byte value) {
      buffer.put(offset + field + index, value);
    }

    protected final char getChar(int field) {
      return getChar(field, 0);
    }

    protected final char getChar(int field, int index) {
      return buffer.getChar(offset + field + index * Character.BYTES);
    }

    protected final void putChar(int field, char value) {
      putChar(field, 0, value);
    }

    protected final void putChar(int field, int index, char value) {
      buffer.putChar(offset + field + index * Character.BYTES, value);
    }

    protected final short getShort(int field) {
      return getShort(field, 0);
    }

    protected final short getShort(int field, int index) {
      return buffer.getShort(offset + field + index * Short.BYTES);
    }

    protected final void putShort(int field, short value) {
      putShort(field, 0, value);
    }

    protected final void putShort(int field, int index, short value) {
      buffer.putShort(offset + field + index * Short.BYTES, value);
    }

    protected final int getInt(int field) {
      return getInt(field, 0);
    }

    protected final int getInt(int field, int index) {
      return buffer.getInt(offset + field + index * Integer.BYTES);
    }

    protected final void putInt(int field, int value) {
      putInt(field, 0, value);
    }

    protected final void putInt(int field, int index, int value) {
      buffer.putInt(offset + field + index * Integer.BYTES, value);
    }

    protected final long getLong(int field) {
      return getLong(field, 0);
    }

    protected final long getLong(int field, int index) {
      return buffer.getLong(offset + field + index * Long.BYTES);
    }

    protected final void putLong(int field, long value) {
      putLong(field, 0, value);
    }

    protected final void putLong(int field, int index, long value) {
      buffer.putLong(offset + field + index * Long.BYTES, value);
    }

    protected final float getFloat(int field) {
      return getFloat(field, 0);
    }

    protected final float getFloat(int field, int index) {
      return buffer.getFloat(offset + field + index * Float.BYTES);
    }

    protected final void putFloat(int field, float value) {
      putFloat(field, 0, value);
    }

    protected final void putFloat(int field, int index, float value) {
      buffer.putFloat(offset + field + index * Float.BYTES, value);
    }

    protected final double getDouble(int field) {
      return getDouble(field, 0);
    }

    protected final double getDouble(int field, int index) {
      return buffer.getDouble(offset + field + index * Double.BYTES);
    }

    protected final void putDouble(int field, double value) {
      putDouble(field, 0, value);
    }

    protected final void putDouble(int field, int index, double value) {
      buffer.putDouble(offset + field + index * Double.BYTES, value);
    }

    /** A view of a nested record. */
    protected final <S extends Struct, D extends Struct.Data> D getData(S struct, int field) {
      return getData(struct, field, 0);
    }

    /** A view of one of an array of nested records. */
    protected final <S extends Struct, D extends Struct.Data> D getData(
        S struct, int field, int index) {
      return ((Struct) struct).dataAt(buffer, offset + field + index * struct.getExtent());
    }

    /** The buffer from a field of any datatype on. */
    protected final ByteBuffer getBuffer(Datatype type, int field) {
      return getBuffer(type, field, 0);
    }

    /** The buffer from one item of an array of any datatype on. */
    protected final ByteBuffer getBuffer(Datatype type, int field, int index) throws MPIException {
      return MPI.slice(buffer, Math.toIntExact(offset + field + index * type.getExtentBytes()));
    }
  }
}
