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
   * Asks twice. The second round starts when the first is over, so ranks that are unchanged were
   * all waiting at one moment. Empty if no rank answered.
   */
  default List<String> diagnose() throws InterruptedException {
    List<Answer> before = ask();
    if (before.isEmpty()) {
      return List.of();
    }
    Thread.sleep(BETWEEN_ROUNDS);
    // A launcher's script may have several worlds running side by side.
    Map<String, List<Answer>> worlds =
        ask().stream()
            .collect(Collectors.groupingBy(Answer::job, TreeMap::new, Collectors.toList()));
    List<String> lines = new ArrayList<>();
    worlds.forEach(
        (world, now) -> {
          List<Answer> earlier =
              before.stream().filter(answer -> answer.job().equals(world)).toList();
          lines.addAll(new Diagnosis(now.getFirst().size(), earlier, now).lines());
        });
    return lines;
  }
}
