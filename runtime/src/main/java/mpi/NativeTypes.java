package mpi;

import dev.rankwire.runtime.datatype.BasicType;
import dev.rankwire.runtime.datatype.TypeConstructors;
import dev.rankwire.runtime.datatype.TypeMap;
import dev.rankwire.runtime.memory.Element;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The predefined datatypes of C, C++ and Fortran, as GCC lays them out on 64-bit Linux. Each fits
 * the Java arrays of its size: {@link #UNSIGNED} an {@code int[]}, and a number of 16 bytes two
 * slots of a {@code long[]}. Those that Java shares, such as {@link MPI#INT}, are in {@link MPI}.
 */
public final class NativeTypes {
  /** Whether {@code long double} has the x87 format. On ARM it is binary128. */
  private static final boolean X87 = "amd64".equals(System.getProperty("os.arch"));

  private static final Map<String, Datatype> BY_NAME = new LinkedHashMap<>();

  // C's integers and characters.
  public static final Datatype CHAR = define("MPI_CHAR", BasicType.BYTE);
  public static final Datatype SIGNED_CHAR = define("MPI_SIGNED_CHAR", BasicType.BYTE);
  public static final Datatype UNSIGNED_CHAR = define("MPI_UNSIGNED_CHAR", BasicType.UNSIGNED_BYTE);
  public static final Datatype WCHAR = define("MPI_WCHAR", BasicType.WCHAR);
  public static final Datatype UNSIGNED_SHORT =
      define("MPI_UNSIGNED_SHORT", BasicType.UNSIGNED_SHORT);
  public static final Datatype UNSIGNED = define("MPI_UNSIGNED", BasicType.UNSIGNED_INT);
  public static final Datatype LONG = define("MPI_LONG", BasicType.C_LONG);
  public static final Datatype UNSIGNED_LONG =
      define("MPI_UNSIGNED_LONG", BasicType.C_UNSIGNED_LONG);
  public static final Datatype LONG_LONG_INT = define("MPI_LONG_LONG_INT", BasicType.LONG);
  public static final Datatype UNSIGNED_LONG_LONG =
      define("MPI_UNSIGNED_LONG_LONG", BasicType.UNSIGNED_LONG);
  public static final Datatype INT8_T = define("MPI_INT8_T", BasicType.BYTE);
  public static final Datatype INT16_T = define("MPI_INT16_T", BasicType.SHORT);
  public static final Datatype INT32_T = define("MPI_INT32_T", BasicType.INT);
  public static final Datatype INT64_T = define("MPI_INT64_T", BasicType.LONG);
  public static final Datatype UINT8_T = define("MPI_UINT8_T", BasicType.UNSIGNED_BYTE);
  public static final Datatype UINT16_T = define("MPI_UINT16_T", BasicType.UNSIGNED_SHORT);
  public static final Datatype UINT32_T = define("MPI_UINT32_T", BasicType.UNSIGNED_INT);
  public static final Datatype UINT64_T = define("MPI_UINT64_T", BasicType.UNSIGNED_LONG);
  public static final Datatype AINT = define("MPI_AINT", BasicType.LONG);
  public static final Datatype OFFSET = define("MPI_OFFSET", BasicType.LONG);
  public static final Datatype COUNT = define("MPI_COUNT", BasicType.LONG);

  // The rest of C and C++.
  public static final Datatype C_BOOL = define("MPI_C_BOOL", BasicType.BOOLEAN);
  public static final Datatype CXX_BOOL = define("MPI_CXX_BOOL", BasicType.BOOLEAN);
  public static final Datatype LONG_DOUBLE =
      define("MPI_LONG_DOUBLE", X87 ? BasicType.FLOAT80 : BasicType.FLOAT128);
  public static final Datatype C_FLOAT_COMPLEX = define("MPI_C_COMPLEX", BasicType.FLOAT_COMPLEX);
  public static final Datatype C_DOUBLE_COMPLEX =
      define("MPI_C_DOUBLE_COMPLEX", BasicType.DOUBLE_COMPLEX);
  public static final Datatype C_LONG_DOUBLE_COMPLEX =
      define(
          "MPI_C_LONG_DOUBLE_COMPLEX",
          X87 ? BasicType.FLOAT80_COMPLEX : BasicType.FLOAT128_COMPLEX);
  public static final Datatype CXX_FLOAT_COMPLEX =
      define("MPI_CXX_FLOAT_COMPLEX", BasicType.FLOAT_COMPLEX);
  public static final Datatype CXX_DOUBLE_COMPLEX =
      define("MPI_CXX_DOUBLE_COMPLEX", BasicType.DOUBLE_COMPLEX);
  public static final Datatype CXX_LONG_DOUBLE_COMPLEX =
      define(
          "MPI_CXX_LONG_DOUBLE_COMPLEX",
          X87 ? BasicType.FLOAT80_COMPLEX : BasicType.FLOAT128_COMPLEX);

  // Fortran.
  public static final Datatype CHARACTER = define("MPI_CHARACTER", BasicType.BYTE);
  public static final Datatype LOGICAL = define("MPI_LOGICAL", BasicType.LOGICAL);
  public static final Datatype INTEGER = define("MPI_INTEGER", BasicType.INT);
  public static final Datatype REAL = define("MPI_REAL", BasicType.FLOAT);
  public static final Datatype DOUBLE_PRECISION = define("MPI_DOUBLE_PRECISION", BasicType.DOUBLE);
  public static final Datatype COMPLEX = define("MPI_COMPLEX", BasicType.FLOAT_COMPLEX);
  public static final Datatype INTEGER1 = define("MPI_INTEGER1", BasicType.BYTE);
  public static final Datatype INTEGER2 = define("MPI_INTEGER2", BasicType.SHORT);
  public static final Datatype INTEGER4 = define("MPI_INTEGER4", BasicType.INT);
  public static final Datatype INTEGER8 = define("MPI_INTEGER8", BasicType.LONG);
  public static final Datatype INTEGER16 = define("MPI_INTEGER16", BasicType.INT128);
  public static final Datatype LOGICAL1 = define("MPI_LOGICAL1", BasicType.BOOLEAN);
  public static final Datatype LOGICAL2 = define("MPI_LOGICAL2", BasicType.SHORT);
  public static final Datatype LOGICAL4 = define("MPI_LOGICAL4", BasicType.LOGICAL);
  public static final Datatype LOGICAL8 = define("MPI_LOGICAL8", BasicType.LONG);
  public static final Datatype LOGICAL16 = define("MPI_LOGICAL16", BasicType.INT128);
  public static final Datatype REAL2 = define("MPI_REAL2", BasicType.FLOAT16);
  public static final Datatype REAL4 = define("MPI_REAL4", BasicType.FLOAT);
  public static final Datatype REAL8 = define("MPI_REAL8", BasicType.DOUBLE);
  public static final Datatype REAL16 = define("MPI_REAL16", BasicType.FLOAT128);
  public static final Datatype COMPLEX4 = define("MPI_COMPLEX4", BasicType.FLOAT16_COMPLEX);
  public static final Datatype COMPLEX8 = define("MPI_COMPLEX8", BasicType.FLOAT_COMPLEX);
  public static final Datatype COMPLEX16 = define("MPI_COMPLEX16", BasicType.DOUBLE_COMPLEX);
  public static final Datatype COMPLEX32 = define("MPI_COMPLEX32", BasicType.FLOAT128_COMPLEX);

  // Pairs of a value and an index. TWO_INT is MPI_2INT, and so on.
  public static final Datatype TWO_INT = define("MPI_2INT", BasicType.INT2);
  public static final Datatype LONG_INT = define("MPI_LONG_INT", BasicType.C_LONG_INT);
  public static final Datatype LONG_DOUBLE_INT =
      define("MPI_LONG_DOUBLE_INT", X87 ? BasicType.FLOAT80_INT : BasicType.FLOAT128_INT);
  public static final Datatype TWO_INTEGER = define("MPI_2INTEGER", BasicType.INT2);
  public static final Datatype TWO_REAL = define("MPI_2REAL", BasicType.FLOAT2);
  public static final Datatype TWO_DOUBLE_PRECISION =
      define("MPI_2DOUBLE_PRECISION", BasicType.DOUBLE2);

  static {
    BY_NAME.put("MPI_BYTE", MPI.BYTE);
    BY_NAME.put("MPI_PACKED", MPI.PACKED);
    BY_NAME.put("MPI_SHORT", MPI.SHORT);
    BY_NAME.put("MPI_INT", MPI.INT);
    BY_NAME.put("MPI_FLOAT", MPI.FLOAT);
    BY_NAME.put("MPI_DOUBLE", MPI.DOUBLE);
    BY_NAME.put("MPI_DOUBLE_COMPLEX", MPI.DOUBLE_COMPLEX);
    BY_NAME.put("MPI_SHORT_INT", MPI.SHORT_INT);
    BY_NAME.put("MPI_FLOAT_INT", MPI.FLOAT_INT);
    BY_NAME.put("MPI_DOUBLE_INT", MPI.DOUBLE_INT);
    BY_NAME.put("MPI_LONG_LONG", LONG_LONG_INT);
    BY_NAME.put("MPI_C_FLOAT_COMPLEX", C_FLOAT_COMPLEX);
    define("MPI_LB", TypeConstructors.LOWER_MARKER, Element.BYTE);
    define("MPI_UB", TypeConstructors.UPPER_MARKER, Element.BYTE);
  }

  private NativeTypes() {}

  /** The datatype that has this name in C or Fortran, such as {@code "MPI_2INT"}, or null. */
  public static @Nullable Datatype named(String name) {
    return BY_NAME.get(name);
  }

  /** The commonest datatype of a kind that Java lacks. */
  static Datatype firstOf(BasicType basic) {
    return BY_NAME.values().stream()
        .filter(type -> Datatype.mapOf(type).basic() == basic)
        .findFirst()
        .orElseThrow();
  }

  static Datatype pairOf(Datatype value, Datatype index) {
    return Map.of(
            List.of(MPI.SHORT, MPI.INT), MPI.SHORT_INT,
            List.of(MPI.INT, MPI.INT), TWO_INT,
            List.of(MPI.LONG, MPI.INT), MPI.LONG_INT,
            List.of(LONG, MPI.INT), LONG_INT,
            List.of(MPI.FLOAT, MPI.INT), MPI.FLOAT_INT,
            List.of(MPI.DOUBLE, MPI.INT), MPI.DOUBLE_INT,
            List.of(LONG_DOUBLE, MPI.INT), LONG_DOUBLE_INT,
            List.of(INTEGER, INTEGER), TWO_INTEGER,
            List.of(REAL, REAL), TWO_REAL,
            List.of(DOUBLE_PRECISION, DOUBLE_PRECISION), TWO_DOUBLE_PRECISION)
        .getOrDefault(List.of(value, index), MPI.DATATYPE_NULL);
  }

  private static Datatype define(String name, BasicType basic) {
    return define(name, TypeMap.of(basic), basic.element());
  }

  private static Datatype define(String name, TypeMap map, Element base) {
    Datatype type = new Datatype(name, map, base, Datatype.Combiner.NAMED, List.of());
    BY_NAME.put(name, type);
    return type;
  }
}
