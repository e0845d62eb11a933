package dev.rankwire.runtime.serialization;

import java.io.IOException;
import java.io.InvalidClassException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serial;
import java.io.Serializable;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stands in the stream for a record, which travels as its components and is made again by its
 * canonical constructor. The stream's own form needs {@link Serializable}, and turns a reference
 * back to the record into null.
 */
final class RecordForm implements Serializable {
  @Serial private static final long serialVersionUID = 1L;

  /** The digest is of the components' names and types, on which the two ranks must agree. */
  private record Shape(
      List<Field> fields, Constructor<?> constructor, @Nullable Method readResolve, int digest) {}

  private static final ClassValue<Shape> SHAPES =
      new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
          try {
            return shapeOf(type);
          } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(type.getName() + " is not a well-formed record", e);
          }
        }
      };

  private transient Object record;

  RecordForm(Record record) {
    this.record = record;
  }

  /** Not for a serializable record in a closed package, into which only the stream can look. */
  static boolean standsFor(Record record) {
    Class<?> type = record.getClass();
    return !(record instanceof Serializable)
        || type.getModule().isOpen(type.getPackageName(), RecordForm.class.getModule());
  }

  private static Shape shapeOf(Class<?> type) throws ReflectiveOperationException {
    List<Field> fields = new ArrayList<>();
    int digest = 0;
    for (RecordComponent component : type.getRecordComponents()) {
      Field field = type.getDeclaredField(component.getName());
      field.setAccessible(true);
      fields.add(field);
      digest = 31 * digest + (field.getType().getName() + " " + field.getName()).hashCode();
    }
    Constructor<?> constructor =
        type.getDeclaredConstructor(fields.stream().map(Field::getType).toArray(Class<?>[]::new));
    constructor.setAccessible(true);
    Method readResolve = null;
    for (Method method : type.getDeclaredMethods()) {
      if (method.getName().equals("readResolve") && method.getParameterCount() == 0) {
        method.setAccessible(true);
        readResolve = method;
      }
    }
    return new Shape(fields, constructor, readResolve, digest);
  }

  @Serial
  private void writeObject(ObjectOutputStream out) throws IOException {
    Shape shape = SHAPES.get(record.getClass());
    out.writeObject(record.getClass());
    out.writeInt(shape.digest());
    out.writeObject(this); // A reference, from which the reader learns this form's handle.
    try {
      for (Field field : shape.fields()) {
        if (field.getType().isPrimitive()) {
          writePrimitive(out, field.get(record));
        } else {
          out.writeObject(field.get(record));
        }
      }
    } catch (IllegalAccessException e) {
      throw new IOException(e);
    }
  }

  @Serial
  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    Class<?> type = (Class<?>) in.readObject();
    if (!type.isRecord() || in.readInt() != SHAPES.get(type).digest()) {
      throw new InvalidClassException(type.getName(), "the sender's record has other components");
    }
    Shape shape = SHAPES.get(type);
    @Nullable Object[] values = new Object[shape.fields().size()];
    UnfinishedRecords unfinished = ((ObjectReader) in).records();
    Object _ = in.readObject();
    int handle = unfinished.begin(type);
    for (int i = 0; i < values.length; i++) {
      values[i] = readComponent(in, shape.fields().get(i).getType());
    }
    unfinished.finish(handle);
    try {
      record = shape.constructor().newInstance(values);
      if (shape.readResolve() != null) {
        record = shape.readResolve().invoke(record);
      }
    } catch (ReflectiveOperationException | IllegalArgumentException e) {
      Throwable cause =
          e instanceof InvocationTargetException thrown ? thrown.getTargetException() : e;
      throw new InvalidObjectException(
          "the constructor of " + type.getName() + " threw " + cause, cause);
    }
  }

  @Serial
  private Object readResolve() {
    return record;
  }

  private static void writePrimitive(ObjectOutputStream out, Object boxed) throws IOException {
    switch (boxed) {
      case Double value -> out.writeDouble(value);
      case Integer value -> out.writeInt(value);
      case Long value -> out.writeLong(value);
      case Float value -> out.writeFloat(value);
      case Boolean value -> out.writeBoolean(value);
      case Character value -> out.writeChar(value);
      case Short value -> out.writeShort(value);
      default -> out.writeByte((Byte) boxed);
    }
  }

  private static @Nullable Object readComponent(ObjectInputStream in, Class<?> type)
      throws IOException, ClassNotFoundException {
    return switch (type.getName()) {
      case "double" -> in.readDouble();
      case "int" -> in.readInt();
      case "long" -> in.readLong();
      case "float" -> in.readFloat();
      case "boolean" -> in.readBoolean();
      case "char" -> in.readChar();
      case "short" -> in.readShort();
      case "byte" -> in.readByte();
      default -> in.readObject();
    };
  }
}
