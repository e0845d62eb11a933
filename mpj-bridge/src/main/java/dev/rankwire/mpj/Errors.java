package dev.rankwire.mpj;

import java.util.function.Function;
import mpi.MPIException;
import org.jspecify.annotations.Nullable;

/** Makes the program's own {@code MPIException}, which this package cannot name. */
public final class Errors {
  private static volatile Function<String, RuntimeException> factory = IllegalStateException::new;

  private Errors() {}

  public static void makeWith(Function<String, RuntimeException> constructor) {
    factory = constructor;
  }

  static RuntimeException of(String message) {
    return factory.apply(message);
  }

  static RuntimeException of(MPIException error) {
    RuntimeException translated = of(String.valueOf(error.getMessage()));
    translated.initCause(error.getCause());
    return translated;
  }

  public static <T> T given(@Nullable T argument, String what) {
    if (argument == null) {
      throw of(what + " is null");
    }
    return argument;
  }
}
