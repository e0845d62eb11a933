package mpi;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.List;

/** The levels of thread support as values of an info. */
final class ThreadLevels {
  static final String KEY = "thread_level";

  private static final List<String> NAMES =
      List.of(
          "MPI_THREAD_SINGLE",
          "MPI_THREAD_FUNNELED",
          "MPI_THREAD_SERIALIZED",
          "MPI_THREAD_MULTIPLE");

  private ThreadLevels() {}

  static String nameOf(int level) {
    return NAMES.get(level);
  }

  static int named(String name) {
    if (!NAMES.contains(name)) {
      throw new MpiFailure(ErrorClass.ARG, KEY + " is '" + name + "', and not one of " + NAMES);
    }
    return NAMES.indexOf(name);
  }
}
