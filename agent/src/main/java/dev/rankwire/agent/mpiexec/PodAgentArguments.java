package dev.rankwire.agent.mpiexec;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What {@link MultiPodMpiexec} tells a {@link PodAgentMain}, as its arguments. All of it is raw
 * text.
 *
 * @param run tells this mpiexec from the job's others
 * @param leader where pod 0's agent listens; empty for that agent itself
 * @param folder mpiexec's working folder
 * @param variables those that ranks take from mpiexec, and not from their own pod
 * @param line mpiexec's own arguments
 */
record PodAgentArguments(
    String run,
    int part,
    String leader,
    String folder,
    Map<String, String> variables,
    List<String> line) {

  /**
   * The prefix of a pod agent's first lines of output: where it listens, and then {@link #STARTED}.
   */
  static final String NEWS = "rankwire part: ";

  static final String STARTED = "started";

  private static final int FIXED_WORDS = 4;
  private static final String END_OF_VARIABLES = "--";

  static PodAgentArguments parse(List<String> words) {
    Map<String, String> variables = new LinkedHashMap<>();
    int next = FIXED_WORDS;
    for (; !words.get(next).equals(END_OF_VARIABLES); next++) {
      String[] setting = words.get(next).split("=", 2);
      variables.put(setting[0], setting[1]);
    }
    return new PodAgentArguments(
        words.get(0),
        Integer.parseInt(words.get(1)),
        words.get(2),
        words.get(3),
        variables,
        words.subList(next + 1, words.size()));
  }

  PodAgentArguments forPart(int other, String leaderEndpoint) {
    return new PodAgentArguments(run, other, leaderEndpoint, folder, variables, line);
  }

  List<String> words() {
    List<String> words = new ArrayList<>(List.of(run, Integer.toString(part), leader, folder));
    variables.forEach((name, value) -> words.add(name + "=" + value));
    words.add(END_OF_VARIABLES);
    words.addAll(line);
    return words;
  }
}
