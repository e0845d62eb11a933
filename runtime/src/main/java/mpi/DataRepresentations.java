package mpi;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.io.External32;
import dev.rankwire.runtime.io.StoredTypes;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The data representations that a view can name: the predefined ones, and those registered. */
final class DataRepresentations {
  private static final Map<String, StoredTypes> BY_NAME =
      new ConcurrentHashMap<>(
          Map.of(
              "native",
              StoredTypes.NATIVE,
              "internal",
              StoredTypes.NATIVE,
              "external32",
              new StoredTypes(new External32())));

  private DataRepresentations() {}

  static void register(@Nullable String name, @Nullable DataRepresentation functions) {
    if (name == null
        || name.isEmpty()
        || name.length() > MPI.MAX_DATAREP_STRING
        || functions == null) {
      throw new MpiFailure(
          ErrorClass.ARG,
          "a representation needs its functions, and a name of 1 to "
              + MPI.MAX_DATAREP_STRING
              + " characters");
    }
    if (BY_NAME.putIfAbsent(name, new StoredTypes(new UserRepresentation(name, functions)))
        != null) {
      throw new MpiFailure(ErrorClass.DUP_DATAREP, "the representation '" + name + "' exists");
    }
  }

  static StoredTypes named(@Nullable String name) {
    StoredTypes found = name == null ? null : BY_NAME.get(name);
    if (found == null) {
      throw new MpiFailure(
          ErrorClass.UNSUPPORTED_DATAREP,
          "there is no representation '"
              + name
              + "'; use native, internal, external32, or one from File.registerDatarep");
    }
    return found;
  }
}
