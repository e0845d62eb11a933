package dev.rankwire.agent.spawn;

import dev.rankwire.agent.process.RawText;
import dev.rankwire.pmi.protocol.PmiWire;
import dev.rankwire.pmi.protocol.ProcessMapping;
import dev.rankwire.pmi.protocol.SpawnRequest;
import dev.rankwire.pmi.protocol.SpawnRequest.Program;
import dev.rankwire.pmi.protocol.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;

/** Chooses the pods of a new group: those that its hints name, and else the emptiest. */
final class SpawnPlacement {
  /** The most ranks that one pod runs at once, which is also what shared memory serves. */
  static final int MAX_RANKS_PER_POD = 4096;

  private final List<String> addresses;
  private final Map<Integer, Integer> load;
  private final int asker;

  /**
   * @param load how many ranks run in each pod that can take more
   * @param asker the pod of the rank that spawns
   */
  SpawnPlacement(List<String> addresses, Map<Integer, Integer> load, int asker) {
    this.addresses = addresses;
    this.load = new TreeMap<>(load);
    this.asker = asker;
  }

  /**
   * The pod of each rank. Ranks that share a pod have consecutive numbers where hints allow.
   *
   * @throws IllegalArgumentException with the reason, if the ranks cannot be placed
   */
  List<Integer> of(SpawnRequest request) {
    int free = 0;
    for (Program program : request.programs()) {
      String host = program.hints().get("host");
      if (host == null) {
        free += program.ranks();
      } else {
        load.merge(podNamed(host), program.ranks(), Integer::sum);
      }
    }
    Iterator<Integer> spread = spread(free).iterator();
    List<Integer> pods = new ArrayList<>();
    for (Program program : request.programs()) {
      String host = program.hints().get("host");
      for (int copy = 0; copy < program.ranks(); copy++) {
        pods.add(host == null ? spread.next() : podNamed(host));
      }
    }
    if (pods.stream().anyMatch(pod -> loadOf(pod) > MAX_RANKS_PER_POD)) {
      throw new IllegalArgumentException("a pod runs at most " + MAX_RANKS_PER_POD + " ranks");
    }
    if (ProcessMapping.of(pods).length() > PmiWire.MAX_VALUE_LENGTH) {
      throw new IllegalArgumentException(
          "the ranks would be spread too unevenly for PMI to describe; spawn fewer at a time");
    }
    return pods;
  }

  /** Pods that take the same number come together, which keeps PMI's mapping short. */
  private List<Integer> spread(int ranks) {
    PriorityQueue<Integer> emptiest =
        new PriorityQueue<>(Comparator.comparingInt(this::loadOf).thenComparingInt(pod -> pod));
    emptiest.addAll(load.keySet());
    Map<Integer, Integer> taken = new TreeMap<>();
    for (int rank = 0; rank < ranks; rank++) {
      int pod = emptiest.remove();
      taken.merge(pod, 1, Integer::sum);
      load.merge(pod, 1, Integer::sum);
      emptiest.add(pod);
    }
    return taken.entrySet().stream()
        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
        .flatMap(pod -> Collections.nCopies(pod.getValue(), pod.getKey()).stream())
        .toList();
  }

  private int loadOf(int pod) {
    return load.getOrDefault(pod, 0);
  }

  private int podNamed(String host) {
    int pod = addresses.indexOf(host);
    if (host.equals("localhost")) {
      pod = asker;
    } else if (host.matches("[0-9]{1,9}")) {
      pod = Integer.parseInt(host);
    }
    if (!load.containsKey(pod)) {
      throw new IllegalArgumentException(
          "the job has no pod '%s': give localhost, an index below %d or a line of the host file"
              .formatted(Text.oneLine(RawText.readable(host), 80), addresses.size()));
    }
    return pod;
  }
}
