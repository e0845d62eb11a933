package dev.rankwire.agent.inquiry;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A way to ask every rank of a job where it is. */
public interface Inquiry {
  /** Long enough for a message that was on its way to arrive. */
  Duration BETWEEN_ROUNDS = Duration.ofSeconds(1);

  List<Answer> ask() throws InterruptedException;

  /**
   * Asks twice, or three times if the first answers were of no use. A round starts when the last is
   * over, so ranks that are unchanged were all waiting at one moment. Empty if no rank answered.
   */
  default List<String> diagnose() throws InterruptedException {
    List<Answer> first = ask();
    if (first.isEmpty()) {
      return List.of();
    }
    Thread.sleep(BETWEEN_ROUNDS);
    List<Answer> second = ask();
    List<Diagnosis> worlds = compare(first, second);
    if (worlds.stream().anyMatch(Diagnosis::needsAnotherRound)) {
      Thread.sleep(BETWEEN_ROUNDS);
      worlds = compare(second, ask());
    }
    return worlds.stream().flatMap(world -> world.lines().stream()).toList();
  }

  /** A launcher's script may have several worlds running side by side. */
  private static List<Diagnosis> compare(List<Answer> before, List<Answer> after) {
    Map<String, List<Answer>> worlds =
        after.stream()
            .collect(Collectors.groupingBy(Answer::job, TreeMap::new, Collectors.toList()));
    List<Diagnosis> diagnoses = new ArrayList<>();
    worlds.forEach(
        (world, now) -> {
          List<Answer> earlier =
              before.stream().filter(answer -> answer.job().equals(world)).toList();
          diagnoses.add(new Diagnosis(now.getFirst().size(), earlier, now));
        });
    return diagnoses;
  }
}
