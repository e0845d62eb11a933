package dev.rankwire.mpj;

import dev.rankwire.pmi.protocol.RankEnvironment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The words that MPJ Express puts before a program's own: the rank, the size and the device. Some
 * programs skip them by hand, so there must be just as many.
 */
final class LauncherArguments {
  private static final int COUNT = 3;

  /** This device has five more. */
  private static final String HYBRID = "hybdev";

  private static final int HYBRID_COUNT = 8;

  private LauncherArguments() {}

  static String[] before(List<String> own) {
    String device = System.getProperty("rankwire.mpj.device", "smpdev");
    List<String> words = new ArrayList<>();
    words.add(System.getenv().getOrDefault(RankEnvironment.PMI_RANK, "0"));
    words.add(System.getenv().getOrDefault(RankEnvironment.PMI_SIZE, "1"));
    words.add(device);
    while (words.size() < countFor(device)) {
      words.add("0");
    }
    words.addAll(own);
    return words.toArray(new String[0]);
  }

  /** Programs catch this error to choose their sequential mode. */
  static String[] strip(String[] args) {
    if (args.length < COUNT || args.length < countFor(args[COUNT - 1])) {
      throw Errors.of("MPI.Init needs the arguments that main was given, the launcher's included");
    }
    return Arrays.copyOfRange(args, countFor(args[COUNT - 1]), args.length);
  }

  private static int countFor(String device) {
    return HYBRID.equals(device) ? HYBRID_COUNT : COUNT;
  }
}
