package dev.rankwire.pmix;

import dev.rankwire.pmi.protocol.PmixMessage.Committed;
import dev.rankwire.pmi.protocol.PmixMessage.LocalRank;
import dev.rankwire.pmi.protocol.PmixMessage.Namespace;
import dev.rankwire.pmi.protocol.PmixMessage.Proc;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * Tells the agent what this pod's ranks have committed, so that other pods can look it up: at a
 * rank's first commit, and at each of its fences if it has changed.
 */
final class Commits {
  private final Procs procs;
  private final AgentLink agent;
  private final long callback;
  private final AtomicLong requests = new AtomicLong();
  private final Map<Long, Consumer<String>> askers = new ConcurrentHashMap<>();

  /** By group and then by rank. Only the library's thread uses it. */
  private final Map<Integer, Map<Integer, String>> told = new HashMap<>();

  Commits(Procs procs, AgentLink agent) {
    this.procs = procs;
    this.agent = agent;
    callback = procs.library().functionOf(4, this::answered);
  }

  /** The library answers for each rank when that commits, which may be never. */
  void watch(Namespace group) {
    for (LocalRank rank : group.here()) {
      fetch(new Proc(group.group(), rank.rank()), () -> {});
    }
  }

  /** Runs {@code next} when the agent has the latest of all these ranks. */
  void refresh(List<Proc> participants, Runnable next) {
    List<Proc> known = new ArrayList<>();
    for (Proc proc : participants) {
      Map<Integer, String> ranks = told.getOrDefault(proc.group(), Map.of());
      if (proc.rank() == Proc.WILDCARD) {
        ranks.keySet().forEach(rank -> known.add(new Proc(proc.group(), rank)));
      } else if (ranks.containsKey(proc.rank())) {
        known.add(proc);
      }
    }
    AtomicInteger left = new AtomicInteger(known.size() + 1);
    Runnable countDown =
        () -> {
          if (left.decrementAndGet() == 0) {
            next.run();
          }
        };
    known.forEach(proc -> fetch(proc, countDown));
    countDown.run();
  }

  private void fetch(Proc proc, Runnable next) {
    long id = requests.incrementAndGet();
    askers.put(
        id,
        data -> {
          Map<Integer, String> ranks = told.computeIfAbsent(proc.group(), _ -> new HashMap<>());
          if (!data.equals(ranks.put(proc.rank(), data))) {
            agent.send(new Committed(proc, data));
          }
          next.run();
        });
    Library library = procs.library();
    try (Allocations memory = new Allocations(library)) {
      library.check(
          "PMIx_server_dmodex_request",
          library.functions().PMIx_server_dmodex_request(procs.copyOf(proc, memory), callback, id));
    }
  }

  /** (status, data, size, context). A rank that has nothing for other pods gets an error. */
  private int answered(long[] a) {
    Consumer<String> asker = askers.remove(a[3]);
    if (asker != null) {
      asker.accept((int) a[0] == Pmix.SUCCESS ? procs.library().bytesAt(a[1], a[2]) : "");
    }
    return Pmix.SUCCESS;
  }
}
