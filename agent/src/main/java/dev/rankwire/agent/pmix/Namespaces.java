package dev.rankwire.agent.pmix;

import dev.rankwire.agent.pmi.GroupFacts;
import dev.rankwire.agent.pmi.PodKeys;
import dev.rankwire.pmi.protocol.PmixMessage.LocalRank;
import dev.rankwire.pmi.protocol.PmixMessage.Namespace;
import dev.rankwire.pmi.protocol.PmixMessage.Proc;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The process groups that this pod's server knows. A pod learns of a spawned group in which it has
 * no rank from a key, which the pod of that group's rank 0 puts.
 */
final class Namespaces {
  /** The preset of a spawn by PMIx: the key under which its parent awaits the group's number. */
  static final String SPAWN_KEY = "pmix_spawn";

  private final LongValues values;
  private final int pod;
  private final int universe;
  private final Consumer<Namespace> server;
  private final Map<Integer, List<Integer>> podsByGroup = new HashMap<>();
  private final Map<Integer, PodKeys> keysByGroup = new HashMap<>();

  Namespaces(LongValues values, int pod, int universe, Consumer<Namespace> server) {
    this.values = values;
    this.pod = pod;
    this.universe = universe;
    this.server = server;
  }

  /** A group with ranks in this pod. */
  void add(PodKeys keys, List<LocalRank> here) {
    GroupFacts group = keys.group();
    keysByGroup.put(group.number(), keys);
    List<Integer> pods = podsOf(group);
    register(group.number(), pods, here);
    if (group.number() > 0 && pods.getFirst() == pod) {
      values.put(
          keyOf(group.number()),
          pods.stream().map(String::valueOf).collect(Collectors.joining(" ")));
      String parent = group.presets().get(SPAWN_KEY);
      if (parent != null) {
        values.put(parent, Integer.toString(group.number()));
      }
    }
  }

  /** Runs {@code next} when the server has been told of the groups of all these ranks. */
  void resolve(List<Proc> procs, Runnable next) {
    BitSet unknown = new BitSet();
    for (Proc proc : procs) {
      unknown.set(proc.group(), !podsByGroup.containsKey(proc.group()));
    }
    int group = unknown.nextSetBit(0);
    if (group < 0) {
      next.run();
      return;
    }
    values.await(
        keyOf(group),
        pods -> {
          if (!podsByGroup.containsKey(group)) {
            register(
                group,
                Arrays.stream(pods.split(" ", -1)).map(Integer::valueOf).toList(),
                List.of());
          }
          resolve(procs, next);
        });
  }

  /** The pods of these resolved ranks, in order. Empty if one of them does not exist. */
  List<Integer> podsOf(List<Proc> procs) {
    BitSet found = new BitSet();
    for (Proc proc : procs) {
      List<Integer> pods = podsByGroup.getOrDefault(proc.group(), List.of());
      if (proc.rank() == Proc.WILDCARD) {
        pods.forEach(found::set);
      } else if (proc.rank() >= 0 && proc.rank() < pods.size()) {
        found.set(pods.get(proc.rank()));
      } else {
        return List.of();
      }
    }
    List<Integer> pods = new ArrayList<>();
    for (int next = found.nextSetBit(0); next >= 0; next = found.nextSetBit(next + 1)) {
      pods.add(next);
    }
    return pods;
  }

  /** The keys of the group that these ranks are, if they are one whole group, or null. */
  @Nullable PodKeys wholeGroup(List<Proc> procs) {
    return procs.size() == 1 && procs.getFirst().rank() == Proc.WILDCARD
        ? keysByGroup.get(procs.getFirst().group())
        : null;
  }

  private void register(int group, List<Integer> pods, List<LocalRank> here) {
    podsByGroup.put(group, pods);
    server.accept(new Namespace(group, universe, pods, here));
  }

  /** A view, since the job's shape already says where its first ranks are. */
  private static List<Integer> podsOf(GroupFacts group) {
    return new AbstractList<>() {
      @Override
      public Integer get(int rank) {
        return group.podOf().applyAsInt(rank);
      }

      @Override
      public int size() {
        return group.size();
      }
    };
  }

  private static String keyOf(int group) {
    return "group/" + group;
  }
}
