package mpi;

import dev.rankwire.runtime.bootstrap.LauncherDetection;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Hints as pairs of strings, kept in the order in which their keys were first set. */
public final class Info implements Freeable, Cloneable {
  /** Null in {@link MPI#INFO_NULL}, and once freed. */
  private @Nullable Map<String, String> pairs;

  /** An info with no pairs. */
  public Info() throws MPIException {
    this(Map.of());
  }

  Info(@Nullable Map<String, String> pairs) {
    this.pairs = pairs == null ? null : new LinkedHashMap<>(pairs);
  }

  /** A new info with what {@link MPI#INFO_ENV} says but for the thread level, at any time. */
  public static Info createEnv() throws MPIException {
    Info info = new Info();
    describeStart(info);
    return info;
  }

  /** Adds a pair, or replaces the value of its key. */
  public synchronized void set(String key, String value) throws MPIException {
    if (value == null || value.length() > MPI.MAX_INFO_VAL) {
      throw Errhandler.raise(
          ErrorClass.INFO_VALUE,
          "a value is a string of at most " + MPI.MAX_INFO_VAL + " characters");
    }
    pairs().put(checked(key), value);
  }

  /** The value of {@code key}, or null if it has none. */
  public synchronized @Nullable String get(String key) throws MPIException {
    return pairs().get(checked(key));
  }

  /** Removes a pair, which must exist. */
  public synchronized void delete(String key) throws MPIException {
    if (pairs().remove(checked(key)) == null) {
      throw Errhandler.raise(ErrorClass.INFO_NOKEY, "the info has no key '" + key + "'");
    }
  }

  /** The number of pairs. */
  public synchronized int size() throws MPIException {
    return pairs().size();
  }

  /** The key of pair {@code i}, counting from 0. */
  public synchronized String getKey(int i) throws MPIException {
    if (i < 0 || i >= size()) {
      throw Errhandler.raise(ErrorClass.ARG, "there is no key " + i + " among " + size());
    }
    return List.copyOf(pairs().keySet()).get(i);
  }

  /** The same as {@link #dup}. */
  @Override
  public Info clone() {
    return dup();
  }

  /** A copy that changes independently. */
  public synchronized Info dup() throws MPIException {
    return new Info(pairs());
  }

  @Override
  public synchronized void free() throws MPIException {
    if (isNull() || this == MPI.INFO_ENV) {
      throw Errhandler.raise(ErrorClass.INFO, "the info is predefined or already freed");
    }
    pairs = null;
  }

  /** True for {@link MPI#INFO_NULL}, and once freed. */
  public synchronized boolean isNull() {
    return pairs == null;
  }

  /** Adds how this process was started. */
  static void describeStart(Info info) {
    info.set("maxprocs", LauncherDetection.statedSize(System.getenv()));
    info.set("arch", System.getProperty("os.arch"));
    String folder = System.getProperty("user.dir");
    if (folder.length() <= MPI.MAX_INFO_VAL) {
      info.set("wdir", folder);
    }
  }

  /** What a handle's {@code getInfo} returns: its hints, and the kinds of memory that work. */
  static Info inForce(Map<String, String> hints) {
    Info info = new Info(hints);
    info.set("mpi_memory_alloc_kinds", "mpi,system");
    return info;
  }

  /** A copy of the pairs in an argument that may also be null or {@link MPI#INFO_NULL}. */
  static Map<String, String> hints(@Nullable Info info) {
    if (info == null || info == MPI.INFO_NULL) {
      return Map.of();
    }
    synchronized (info) {
      if (info.pairs == null) {
        throw new MpiFailure(ErrorClass.INFO, "the info was freed");
      }
      return new LinkedHashMap<>(info.pairs);
    }
  }

  private Map<String, String> pairs() {
    if (pairs == null) {
      throw Errhandler.raise(ErrorClass.INFO, "the info is INFO_NULL or was freed");
    }
    return pairs;
  }

  private static String checked(String key) {
    if (key == null || key.isEmpty() || key.length() > MPI.MAX_INFO_KEY) {
      throw Errhandler.raise(
          ErrorClass.INFO_KEY, "a key is a string of 1 to " + MPI.MAX_INFO_KEY + " characters");
    }
    return key;
  }
}
