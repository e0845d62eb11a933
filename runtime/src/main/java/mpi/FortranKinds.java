package mpi;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import mpi.Datatype.Combiner;

/** The datatypes of Fortran's selected kinds, as gfortran chooses them. */
final class FortranKinds {
  /** Precisions and ranges count decimal digits. */
  private record Floating(int precision, int range, Datatype real, Datatype complex) {}

  private record Whole(int range, Datatype type) {}

  private record Selection(Combiner combiner, List<Long> arguments) {}

  private static final List<Floating> FLOATING =
      List.of(
          new Floating(6, 37, NativeTypes.REAL4, NativeTypes.COMPLEX8),
          new Floating(15, 307, NativeTypes.REAL8, NativeTypes.COMPLEX16),
          new Floating(18, 4931, NativeTypes.LONG_DOUBLE, NativeTypes.C_LONG_DOUBLE_COMPLEX),
          new Floating(33, 4931, NativeTypes.REAL16, NativeTypes.COMPLEX32));

  private static final List<Whole> WHOLE =
      List.of(
          new Whole(2, NativeTypes.INTEGER1),
          new Whole(4, NativeTypes.INTEGER2),
          new Whole(9, NativeTypes.INTEGER4),
          new Whole(18, NativeTypes.INTEGER8),
          new Whole(38, NativeTypes.INTEGER16));

  /** The same arguments give the same datatype, since it cannot be freed. */
  private static final Map<Selection, Datatype> MADE = new ConcurrentHashMap<>();

  private FortranKinds() {}

  static Datatype integer(int range) {
    for (Whole kind : WHOLE) {
      if (range != MPI.UNDEFINED && range <= kind.range()) {
        return like(kind.type(), Combiner.F90_INTEGER, List.of((long) range));
      }
    }
    throw new MpiFailure(ErrorClass.ARG, "no integer has a range of " + range + "; the most is 38");
  }

  static Datatype floating(Combiner combiner, int precision, int range) {
    if (precision == MPI.UNDEFINED && range == MPI.UNDEFINED) {
      throw new MpiFailure(ErrorClass.ARG, "a kind needs a precision or a range");
    }
    for (Floating kind : FLOATING) {
      if (precision <= kind.precision() && range <= kind.range()) {
        Datatype model = combiner == Combiner.F90_REAL ? kind.real() : kind.complex();
        return like(model, combiner, List.of((long) precision, (long) range));
      }
    }
    throw new MpiFailure(
        ErrorClass.ARG,
        "no real has a precision of %d and a range of %d; the most are 33 and 4931"
            .formatted(precision, range));
  }

  private static Datatype like(Datatype model, Combiner combiner, List<Long> arguments) {
    return MADE.computeIfAbsent(
        new Selection(combiner, arguments),
        _ -> new Datatype("", Datatype.mapOf(model), model.base(), combiner, arguments));
  }
}
