package dev.rankwire.agent.rank;

import dev.rankwire.agent.process.RawText;
import dev.rankwire.agent.process.SpawnException;
import dev.rankwire.pmi.protocol.RankEnvironment;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Puts Rankwire's {@code libmpi.so.12} in place of the image's MPI library, if {@link
 * RankEnvironment#LIBRARY} asks for that. It is preloaded, since a program's RPATH comes before any
 * search path.
 */
public final class RankLibrary {
  public static final String IMAGE = "Image";
  public static final String RANKWIRE = "Rankwire";

  private static final String PRELOAD = "LD_PRELOAD";
  private static final String SEARCH_PATH = "LD_LIBRARY_PATH";
  private static final String FOLDER = "/lib/c/preload";

  /** They answer to libmpi.so.12, libmpich.so.12 and libmpi.so.0. */
  private static final List<String> FILES =
      List.of("librankwire-mpich.so", "librankwire-debian.so", "librankwire-mvapich.so");

  private RankLibrary() {}

  public static boolean isRankwire(Map<String, String> environment) {
    return RANKWIRE.equalsIgnoreCase(environment.get(RankEnvironment.LIBRARY));
  }

  /** Throws {@link SpawnException} if the library is asked for, and the distribution has none. */
  public static void requireBuilt(Map<String, String> environment) {
    if (isRankwire(environment) && !new File(System.getProperty("java.home") + FOLDER).exists()) {
      throw new SpawnException(
          "this distribution has no libmpi.so.12, because it was built without a C compiler for"
              + " its architecture. Install gcc and build it again, or use the image's MPI library",
          1);
    }
  }

  /** May be repeated, as by an mpiexec inside a job. {@code home} is {@link RawText}. */
  static void applyTo(Map<String, String> environment, String home) {
    if (!environment.containsKey(RankEnvironment.LIBRARY)) {
      return;
    }
    // The user's come first, so that a PMPI tool among them sees the calls.
    List<String> preloaded = new ArrayList<>();
    for (String path : environment.getOrDefault(PRELOAD, "").split("[: ]", -1)) {
      if (!path.isEmpty() && !FILES.contains(path.substring(path.lastIndexOf('/') + 1))) {
        preloaded.add(path);
      }
    }
    if (isRankwire(environment)) {
      String folder = home + FOLDER;
      // A space divides the list of what to preload, and not the search path.
      boolean byPath = !folder.contains(" ");
      for (String file : FILES) {
        preloaded.add(byPath ? folder + "/" + file : file);
      }
      if (!byPath) {
        String own = environment.getOrDefault(SEARCH_PATH, "");
        environment.put(SEARCH_PATH, own.isEmpty() ? folder : folder + ":" + own);
      }
    }
    if (preloaded.isEmpty()) {
      environment.remove(PRELOAD);
    } else {
      environment.put(PRELOAD, String.join(":", preloaded));
    }
  }
}
