package dev.rankwire.capi;

import static dev.rankwire.capi.Abi.MPI_2DOUBLE_PRECISION;
import static dev.rankwire.capi.Abi.MPI_2INT;
import static dev.rankwire.capi.Abi.MPI_2INTEGER;
import static dev.rankwire.capi.Abi.MPI_2REAL;
import static dev.rankwire.capi.Abi.MPI_AINT;
import static dev.rankwire.capi.Abi.MPI_BYTE;
import static dev.rankwire.capi.Abi.MPI_CHAR;
import static dev.rankwire.capi.Abi.MPI_CHARACTER;
import static dev.rankwire.capi.Abi.MPI_COMPLEX;
import static dev.rankwire.capi.Abi.MPI_COMPLEX16;
import static dev.rankwire.capi.Abi.MPI_COMPLEX32;
import static dev.rankwire.capi.Abi.MPI_COMPLEX4;
import static dev.rankwire.capi.Abi.MPI_COMPLEX8;
import static dev.rankwire.capi.Abi.MPI_COUNT;
import static dev.rankwire.capi.Abi.MPI_CXX_BOOL;
import static dev.rankwire.capi.Abi.MPI_CXX_DOUBLE_COMPLEX;
import static dev.rankwire.capi.Abi.MPI_CXX_FLOAT_COMPLEX;
import static dev.rankwire.capi.Abi.MPI_CXX_LONG_DOUBLE_COMPLEX;
import static dev.rankwire.capi.Abi.MPI_C_BOOL;
import static dev.rankwire.capi.Abi.MPI_C_DOUBLE_COMPLEX;
import static dev.rankwire.capi.Abi.MPI_C_FLOAT_COMPLEX;
import static dev.rankwire.capi.Abi.MPI_C_LONG_DOUBLE_COMPLEX;
import static dev.rankwire.capi.Abi.MPI_DATATYPE_NULL;
import static dev.rankwire.capi.Abi.MPI_DOUBLE;
import static dev.rankwire.capi.Abi.MPI_DOUBLE_COMPLEX;
import static dev.rankwire.capi.Abi.MPI_DOUBLE_INT;
import static dev.rankwire.capi.Abi.MPI_DOUBLE_PRECISION;
import static dev.rankwire.capi.Abi.MPI_FLOAT;
import static dev.rankwire.capi.Abi.MPI_FLOAT_INT;
import static dev.rankwire.capi.Abi.MPI_INT;
import static dev.rankwire.capi.Abi.MPI_INT16_T;
import static dev.rankwire.capi.Abi.MPI_INT32_T;
import static dev.rankwire.capi.Abi.MPI_INT64_T;
import static dev.rankwire.capi.Abi.MPI_INT8_T;
import static dev.rankwire.capi.Abi.MPI_INTEGER;
import static dev.rankwire.capi.Abi.MPI_INTEGER1;
import static dev.rankwire.capi.Abi.MPI_INTEGER16;
import static dev.rankwire.capi.Abi.MPI_INTEGER2;
import static dev.rankwire.capi.Abi.MPI_INTEGER4;
import static dev.rankwire.capi.Abi.MPI_INTEGER8;
import static dev.rankwire.capi.Abi.MPI_LB;
import static dev.rankwire.capi.Abi.MPI_LOGICAL;
import static dev.rankwire.capi.Abi.MPI_LOGICAL1;
import static dev.rankwire.capi.Abi.MPI_LOGICAL16;
import static dev.rankwire.capi.Abi.MPI_LOGICAL2;
import static dev.rankwire.capi.Abi.MPI_LOGICAL4;
import static dev.rankwire.capi.Abi.MPI_LOGICAL8;
import static dev.rankwire.capi.Abi.MPI_LONG;
import static dev.rankwire.capi.Abi.MPI_LONG_DOUBLE;
import static dev.rankwire.capi.Abi.MPI_LONG_DOUBLE_INT;
import static dev.rankwire.capi.Abi.MPI_LONG_INT;
import static dev.rankwire.capi.Abi.MPI_LONG_LONG_INT;
import static dev.rankwire.capi.Abi.MPI_OFFSET;
import static dev.rankwire.capi.Abi.MPI_PACKED;
import static dev.rankwire.capi.Abi.MPI_REAL;
import static dev.rankwire.capi.Abi.MPI_REAL16;
import static dev.rankwire.capi.Abi.MPI_REAL2;
import static dev.rankwire.capi.Abi.MPI_REAL4;
import static dev.rankwire.capi.Abi.MPI_REAL8;
import static dev.rankwire.capi.Abi.MPI_SHORT;
import static dev.rankwire.capi.Abi.MPI_SHORT_INT;
import static dev.rankwire.capi.Abi.MPI_SIGNED_CHAR;
import static dev.rankwire.capi.Abi.MPI_TYPECLASS_INTEGER;
import static dev.rankwire.capi.Abi.MPI_TYPECLASS_REAL;
import static dev.rankwire.capi.Abi.MPI_UB;
import static dev.rankwire.capi.Abi.MPI_UINT16_T;
import static dev.rankwire.capi.Abi.MPI_UINT32_T;
import static dev.rankwire.capi.Abi.MPI_UINT64_T;
import static dev.rankwire.capi.Abi.MPI_UINT8_T;
import static dev.rankwire.capi.Abi.MPI_UNSIGNED;
import static dev.rankwire.capi.Abi.MPI_UNSIGNED_CHAR;
import static dev.rankwire.capi.Abi.MPI_UNSIGNED_LONG;
import static dev.rankwire.capi.Abi.MPI_UNSIGNED_LONG_LONG;
import static dev.rankwire.capi.Abi.MPI_UNSIGNED_SHORT;
import static dev.rankwire.capi.Abi.MPI_WCHAR;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.NativeMemory;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import mpi.Datatype;
import mpi.MPI;
import mpi.NativeTypes;
import org.jspecify.annotations.Nullable;

/** Handles of datatypes. */
final class Datatypes {
  static final Handles<Datatype> HANDLES =
      new Handles<Datatype>("datatype", ErrorClass.TYPE, MPI_DATATYPE_NULL)
          .predefine(MPI_BYTE, MPI.BYTE)
          .predefine(MPI_PACKED, MPI.PACKED)
          .predefine(MPI_LB, named("MPI_LB"))
          .predefine(MPI_UB, named("MPI_UB"))
          .predefine(MPI_CHAR, NativeTypes.CHAR)
          .predefine(MPI_SIGNED_CHAR, NativeTypes.SIGNED_CHAR)
          .predefine(MPI_UNSIGNED_CHAR, NativeTypes.UNSIGNED_CHAR)
          .predefine(MPI_WCHAR, NativeTypes.WCHAR)
          .predefine(MPI_SHORT, MPI.SHORT)
          .predefine(MPI_UNSIGNED_SHORT, NativeTypes.UNSIGNED_SHORT)
          .predefine(MPI_INT, MPI.INT)
          .predefine(MPI_UNSIGNED, NativeTypes.UNSIGNED)
          .predefine(MPI_LONG, NativeTypes.LONG)
          .predefine(MPI_UNSIGNED_LONG, NativeTypes.UNSIGNED_LONG)
          .predefine(MPI_LONG_LONG_INT, NativeTypes.LONG_LONG_INT)
          .predefine(MPI_UNSIGNED_LONG_LONG, NativeTypes.UNSIGNED_LONG_LONG)
          .predefine(MPI_INT8_T, NativeTypes.INT8_T)
          .predefine(MPI_INT16_T, NativeTypes.INT16_T)
          .predefine(MPI_INT32_T, NativeTypes.INT32_T)
          .predefine(MPI_INT64_T, NativeTypes.INT64_T)
          .predefine(MPI_UINT8_T, NativeTypes.UINT8_T)
          .predefine(MPI_UINT16_T, NativeTypes.UINT16_T)
          .predefine(MPI_UINT32_T, NativeTypes.UINT32_T)
          .predefine(MPI_UINT64_T, NativeTypes.UINT64_T)
          .predefine(MPI_AINT, NativeTypes.AINT)
          .predefine(MPI_OFFSET, NativeTypes.OFFSET)
          .predefine(MPI_COUNT, NativeTypes.COUNT)
          .predefine(MPI_C_BOOL, NativeTypes.C_BOOL)
          .predefine(MPI_FLOAT, MPI.FLOAT)
          .predefine(MPI_DOUBLE, MPI.DOUBLE)
          .predefine(MPI_LONG_DOUBLE, NativeTypes.LONG_DOUBLE)
          .predefine(MPI_C_FLOAT_COMPLEX, NativeTypes.C_FLOAT_COMPLEX)
          .predefine(MPI_C_DOUBLE_COMPLEX, NativeTypes.C_DOUBLE_COMPLEX)
          .predefine(MPI_C_LONG_DOUBLE_COMPLEX, NativeTypes.C_LONG_DOUBLE_COMPLEX)
          .predefine(MPI_2INT, NativeTypes.TWO_INT)
          .predefine(MPI_SHORT_INT, MPI.SHORT_INT)
          .predefine(MPI_LONG_INT, NativeTypes.LONG_INT)
          .predefine(MPI_FLOAT_INT, MPI.FLOAT_INT)
          .predefine(MPI_DOUBLE_INT, MPI.DOUBLE_INT)
          .predefine(MPI_LONG_DOUBLE_INT, NativeTypes.LONG_DOUBLE_INT)
          .predefine(MPI_CXX_BOOL, NativeTypes.CXX_BOOL)
          .predefine(MPI_CXX_FLOAT_COMPLEX, NativeTypes.CXX_FLOAT_COMPLEX)
          .predefine(MPI_CXX_DOUBLE_COMPLEX, NativeTypes.CXX_DOUBLE_COMPLEX)
          .predefine(MPI_CXX_LONG_DOUBLE_COMPLEX, NativeTypes.CXX_LONG_DOUBLE_COMPLEX)
          .predefine(MPI_CHARACTER, NativeTypes.CHARACTER)
          .predefine(MPI_INTEGER, NativeTypes.INTEGER)
          .predefine(MPI_LOGICAL, NativeTypes.LOGICAL)
          .predefine(MPI_REAL, NativeTypes.REAL)
          .predefine(MPI_DOUBLE_PRECISION, NativeTypes.DOUBLE_PRECISION)
          .predefine(MPI_COMPLEX, NativeTypes.COMPLEX)
          .predefine(MPI_DOUBLE_COMPLEX, MPI.DOUBLE_COMPLEX)
          .predefine(MPI_2INTEGER, NativeTypes.TWO_INTEGER)
          .predefine(MPI_2REAL, NativeTypes.TWO_REAL)
          .predefine(MPI_2DOUBLE_PRECISION, NativeTypes.TWO_DOUBLE_PRECISION)
          .predefine(MPI_INTEGER1, NativeTypes.INTEGER1)
          .predefine(MPI_INTEGER2, NativeTypes.INTEGER2)
          .predefine(MPI_INTEGER4, NativeTypes.INTEGER4)
          .predefine(MPI_INTEGER8, NativeTypes.INTEGER8)
          .predefine(MPI_INTEGER16, NativeTypes.INTEGER16)
          .predefine(MPI_REAL2, NativeTypes.REAL2)
          .predefine(MPI_REAL4, NativeTypes.REAL4)
          .predefine(MPI_REAL8, NativeTypes.REAL8)
          .predefine(MPI_REAL16, NativeTypes.REAL16)
          .predefine(MPI_COMPLEX4, NativeTypes.COMPLEX4)
          .predefine(MPI_COMPLEX8, NativeTypes.COMPLEX8)
          .predefine(MPI_COMPLEX16, NativeTypes.COMPLEX16)
          .predefine(MPI_COMPLEX32, NativeTypes.COMPLEX32)
          .predefine(MPI_LOGICAL1, NativeTypes.LOGICAL1)
          .predefine(MPI_LOGICAL2, NativeTypes.LOGICAL2)
          .predefine(MPI_LOGICAL4, NativeTypes.LOGICAL4)
          .predefine(MPI_LOGICAL8, NativeTypes.LOGICAL8)
          .predefine(MPI_LOGICAL16, NativeTypes.LOGICAL16);

  private Datatypes() {}

  /** An argument that a call ignores may be any number, so only the use of a bad one fails. */
  static Datatype get(int handle) {
    Datatype type = HANDLES.find(handle);
    return type == null ? MPI.DATATYPE_NULL : type;
  }

  static int add(@Nullable Datatype type) {
    return type == null || type.isNull() ? MPI_DATATYPE_NULL : HANDLES.add(type);
  }

  static String nameOf(int handle) {
    return handle == MPI_DATATYPE_NULL ? "MPI_DATATYPE_NULL" : HANDLES.get(handle).getName();
  }

  /** A datatype that was an argument before. Programs for MPICH use it without another commit. */
  static Datatype returned(Datatype type) {
    type.commit();
    return type;
  }

  /** Fortran's datatype of that size, where Java gives its own. */
  static Datatype matchSize(int typeClass, int bytes) {
    long size = Datatype.matchSize(TypeConstants.classFromC(typeClass), bytes).getSizeBytes();
    return named(
        switch (typeClass) {
              case MPI_TYPECLASS_INTEGER -> "MPI_INTEGER";
              case MPI_TYPECLASS_REAL -> "MPI_REAL";
              default -> "MPI_COMPLEX";
            }
            + size);
  }

  /** A buffer of packed data, which unlike others comes with its size. */
  static MemorySegment packed(long address, long bytes) {
    if (bytes < 0) {
      throw new MpiFailure(ErrorClass.ARG, "the packed buffer's size " + bytes + " is negative");
    }
    CBuffers.checkReadable(address, bytes);
    return NativeMemory.ALL.asSlice(
        bytes == 0 ? 0 : CMemory.checkNotNull(address, "the packed buffer"), bytes);
  }

  private static Datatype named(String name) {
    return Objects.requireNonNull(NativeTypes.named(name));
  }
}
