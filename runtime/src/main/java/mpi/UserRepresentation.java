package mpi;

import dev.rankwire.runtime.datatype.BasicType;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.io.Representation;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Calls a program's {@link DataRepresentation}, and turns its faults into errors. */
record UserRepresentation(String name, DataRepresentation functions) implements Representation {
  private static final int MAX_EXTENT = 1024;

  @Override
  public int bytesOf(BasicType basic) {
    int extent;
    try {
      extent = functions.extent(predefined(basic));
    } catch (RuntimeException | AssertionError e) {
      throw failure("threw " + e, e);
    }
    if (extent < 1 || extent > MAX_EXTENT) {
      throw failure(
          "gives %s an extent of %d, outside 1 to %d".formatted(basic, extent, MAX_EXTENT), null);
    }
    return extent;
  }

  @Override
  public void convert(
      BasicType basic, int count, MemorySegment memory, MemorySegment stored, boolean writing) {
    Datatype type = predefined(basic);
    ByteBuffer values = memory.asByteBuffer().order(ByteOrder.nativeOrder());
    try {
      if (writing) {
        // Bytes that the program leaves out must not take old memory into the file.
        functions.write(type, count, values, stored.fill((byte) 0).asByteBuffer());
      } else {
        functions.read(type, count, stored.asByteBuffer(), values);
      }
    } catch (RuntimeException | AssertionError e) {
      throw failure("threw " + e, e);
    }
  }

  private static Datatype predefined(BasicType basic) {
    return switch (basic) {
      case BYTE -> MPI.BYTE;
      case BOOLEAN -> MPI.BOOLEAN;
      case CHAR -> MPI.CHAR;
      case SHORT -> MPI.SHORT;
      case INT -> MPI.INT;
      case LONG -> MPI.LONG;
      case FLOAT -> MPI.FLOAT;
      case DOUBLE -> MPI.DOUBLE;
      case FLOAT_COMPLEX -> MPI.FLOAT_COMPLEX;
      case DOUBLE_COMPLEX -> MPI.DOUBLE_COMPLEX;
      case FLOAT128 -> MPI.FLOAT128;
      default -> NativeTypes.firstOf(basic);
    };
  }

  private MpiFailure failure(String what, @Nullable Throwable cause) {
    MpiFailure failure =
        new MpiFailure(ErrorClass.CONVERSION, "the representation '" + name + "' " + what);
    // As a cause, an MPIException would replace this error on one rank only.
    if (!(cause instanceof MPIException)) {
      failure.initCause(cause);
    }
    return failure;
  }
}
