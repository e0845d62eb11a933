package dev.rankwire.agent.rank;

import dev.rankwire.pmi.protocol.AgentContract;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The memory and cores of one Java rank. Left alone, every JVM in a container sizes its heap and
 * its thread pools as if it had the whole container to itself.
 */
record JavaShare(long memoryBytes, int cores) {
  private static final long MIB = 1024 * 1024;
  private static final long AGENT_BYTES = 80 * MIB;
  private static final long SHARED_BYTES_PER_RANK = 16 * MIB;

  /** The smallest ring that a rank keeps for each other rank of its pod. */
  private static final long RING_BYTES = 56 * 1024;

  private static final long LEAST_BYTES = 64 * MIB;

  /** The rest is for classes, compiled code, stacks and buffers outside the heap. */
  private static final int HEAP_PERCENT = 70;

  /**
   * At the JVM's own 200 calls, a third of a rank's start goes on compiling code that never runs
   * again. The optimizing compiler's threshold, 5,000, stays as it is.
   */
  private static final int CALLS_BEFORE_COMPILING = 1000;

  /** At the JVM's own 60,000 turns, a program's main loop is interpreted for much of a second. */
  private static final int TURNS_BEFORE_COMPILING = 10_000;

  static JavaShare of(long podBytes, int podCores, int ranks) {
    long shared = Math.max(SHARED_BYTES_PER_RANK, ranks * RING_BYTES);
    long each = (podBytes - AGENT_BYTES) / ranks - shared;
    return new JavaShare(Math.max(LEAST_BYTES, each), Math.max(1, podCores / ranks));
  }

  static boolean isJava(List<String> words) {
    return words.getFirst().equals("java") || words.getFirst().endsWith("/java");
  }

  /** Puts the flags first, since of two the later wins, and {@code -Xmx} beats them anywhere. */
  List<String> applyTo(List<String> words, Map<String, String> environment) {
    List<String> result = new ArrayList<>(words.subList(0, 1));
    addUnlessSet(result, "MaxRAM=", memoryBytes, environment);
    addUnlessSet(result, "MaxRAMPercentage=", HEAP_PERCENT, environment);
    addUnlessSet(result, "ActiveProcessorCount=", cores, environment);
    addUnlessSet(result, "Tier3InvocationThreshold=", CALLS_BEFORE_COMPILING, environment);
    addUnlessSet(result, "Tier3BackEdgeThreshold=", TURNS_BEFORE_COMPILING, environment);
    if (!isSet("PerfDisableSharedMem", environment)) {
      result.add("-XX:+PerfDisableSharedMem"); // A killed JVM would leave a file in /tmp.
    }
    result.addAll(words.subList(1, words.size()));
    return result;
  }

  private static void addUnlessSet(
      List<String> words, String flag, long value, Map<String, String> environment) {
    if (!isSet(flag, environment)) {
      words.add("-XX:" + flag + value);
    }
  }

  /** The JVM reads these variables before its command line, where a flag would override them. */
  static boolean isSet(String flag, Map<String, String> environment) {
    return AgentContract.JVM_VARIABLES.stream()
        .anyMatch(name -> environment.getOrDefault(name, "").contains(flag));
  }
}
