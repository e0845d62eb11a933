package dev.rankwire.runtime.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.recovery.RecoveryMessage.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The protocol under a seeded scheduler, which also kills members between any two of its steps. */
class ConsensusTest {
  /** Each queue keeps its order: a link's messages, or one member's start or news of one death. */
  private static final class Simulation {
    final List<Queue<Runnable>> ready = new ArrayList<>();
    final Map<Integer, Queue<Runnable>> links = new HashMap<>();
    final BitSet dead = new BitSet();
    final BitSet started = new BitSet();
    final List<Consensus> members = new ArrayList<>();
    final List<List<Runnable>> early = new ArrayList<>();
    final int size;
    final Random random;
    int messages;

    Simulation(int size, long seed) {
      this.size = size;
      random = new Random(seed);
      for (int i = 0; i < size; i++) {
        int self = i;
        Ballot own = new Ballot(0, ~(1 << self), new BitSet());
        own.addContextIds(self, new int[] {self});
        members.add(
            new Consensus(self, size, own, (to, kind, ballot) -> send(self, to, kind, ballot)));
        early.add(new ArrayList<>());
        schedule(new ArrayDeque<>(), () -> start(self));
      }
    }

    /** Returns how many steps it took. */
    int run(Map<Integer, Integer> victimByStep) {
      int step = 0;
      for (; !ready.isEmpty(); step++) {
        if (victimByStep.containsKey(step)) {
          kill(victimByStep.get(step));
        }
        int index = random.nextInt(ready.size());
        Queue<Runnable> queue = ready.get(index);
        Runnable event = queue.remove();
        if (queue.isEmpty()) {
          ready.remove(index);
        }
        event.run();
      }
      return step;
    }

    void check(String name) {
      byte[] first = null;
      for (int self = dead.nextClearBit(0); self < size; self = dead.nextClearBit(self + 1)) {
        byte[] decision = members.get(self).decision();
        assertThat(decision).as("%s: the decision of %d", name, self).isNotNull();
        first = first == null ? decision : first;
        assertThat(decision).as("%s: the decision of %d", name, self).isEqualTo(first);
      }
      for (int member = 0; first != null && member < size; member++) {
        Ballot ballot = Ballot.decode(first);
        boolean counted =
            (ballot.flagOf(0) & 1 << member) == 0 && ballot.contextIdsOf(member) != null;
        assertThat(ballot.dead().get(member) ? dead.get(member) : counted)
            .as("%s: %d is truly dead, or else counted", name, member)
            .isTrue();
      }
    }

    private void start(int self) {
      if (!dead.get(self)) {
        started.set(self);
        members.get(self).onDeaths(new BitSet());
        early.get(self).forEach(Runnable::run);
      }
    }

    private void send(int from, int to, Kind kind, byte[] ballot) {
      messages++;
      schedule(
          links.computeIfAbsent(from * size + to, _ -> new ArrayDeque<>()),
          () -> {
            if (!dead.get(from) || random.nextBoolean()) {
              deliver(to, () -> members.get(to).onMessage(from, kind, ballot));
            }
          });
    }

    private void kill(int victim) {
      dead.set(victim);
      BitSet news = new BitSet();
      news.set(victim);
      for (int i = 0; i < size; i++) {
        int other = i;
        schedule(new ArrayDeque<>(), () -> deliver(other, () -> members.get(other).onDeaths(news)));
      }
    }

    private void deliver(int member, Runnable event) {
      if (!started.get(member)) {
        early.get(member).add(event);
      } else if (!dead.get(member)) {
        event.run();
      }
    }

    private void schedule(Queue<Runnable> queue, Runnable event) {
      if (queue.isEmpty()) {
        ready.add(queue);
      }
      queue.add(event);
    }
  }

  @Test
  void withNoDeathItTakesTwoMessagesForEachMemberButOne() {
    for (int size = 1; size <= 20; size++) {
      Simulation simulation = new Simulation(size, size);
      simulation.run(Map.of());
      simulation.check("size " + size);
      assertThat(simulation.messages).isEqualTo(2 * (size - 1));
    }
  }

  @Test
  void survivorsDecideAlikeWhicheverMemberDiesAtWhicheverStep() {
    for (int size : Set.of(2, 3, 5, 8)) {
      for (int seed = 0; seed < 5; seed++) {
        int steps = new Simulation(size, seed).run(Map.of());
        for (int step = 0; step < steps; step++) {
          for (int victim = 0; victim < size; victim++) {
            Simulation simulation = new Simulation(size, seed);
            simulation.run(Map.of(step, victim));
            simulation.check(List.of(size, seed, step, victim).toString());
          }
        }
      }
    }
  }

  /** The low members are the tree's upper ones, whose deaths are the hard cases. */
  @Test
  void survivorsDecideAlikeWhenManyDie() {
    for (int seed = 0; seed < 6000; seed++) {
      Random random = new Random(seed);
      int size = 3 + random.nextInt(13);
      Map<Integer, Integer> victims = new HashMap<>();
      int step = random.nextInt(3 * size);
      for (int deaths = 2 + random.nextInt(5); deaths > 0; deaths--) {
        victims.put(step, random.nextInt(1 + random.nextInt(size)));
        step += 1 + random.nextInt(size);
      }
      Simulation simulation = new Simulation(size, seed);
      simulation.run(victims);
      simulation.check("seed " + seed);
    }
  }
}
