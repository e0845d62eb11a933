package dev.rankwire.runtime.collective;

import dev.rankwire.runtime.collective.selection.AlgorithmSelection;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.messaging.Communicator;
import dev.rankwire.runtime.rank.Rank;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** One rank of a test, which runs collectives on one communicator. */
record TestRank(Rank rank, Collectives collectives) {
  /** All ranks, placed as {@code pods} says, whichever transports really carry their messages. */
  static TestRank intra(Rank rank, int[] pods, AlgorithmSelection selection) {
    Communicator all = group(rank, rank.world().rank(), 0, pods.length, pods, null);
    return new TestRank(rank, new Collectives(rank, all, selection));
  }

  /** An intercommunicator between the ranks below {@code split} and the rest. */
  static TestRank inter(Rank rank, int[] pods, int split, AlgorithmSelection selection) {
    boolean lower = rank.world().rank() < split;
    int me = rank.world().rank() - (lower ? 0 : split);
    Communicator local =
        group(rank, me, lower ? 0 : split, lower ? split : pods.length, pods, null);
    Communicator both =
        group(rank, me, lower ? split : 0, lower ? pods.length : split, pods, local);
    return new TestRank(rank, new Collectives(rank, both, selection));
  }

  /** Every rank makes the same communicators in the same order, so all choose the same context. */
  private static Communicator group(
      Rank rank, int me, int from, int to, int[] pods, Communicator local) {
    int context = rank.messenger().newContext();
    int[] peers = IntStream.range(from, to).toArray();
    int[] contexts = IntStream.of(peers).map(peer -> context).toArray();
    int[] podOfMember = IntStream.of(peers).map(peer -> pods[peer]).toArray();
    return new Communicator(me, context, peers, contexts, podOfMember, local);
  }

  int worldRank() {
    return rank.world().rank();
  }

  /** Runs a collective to its end, and returns its failure or null. */
  MpiFailure outcome(Schedule schedule) {
    rank.progress().await(schedule.start());
    MpiFailure failure = schedule.failure();
    schedule.release();
    return failure;
  }

  void run(Schedule schedule) {
    MpiFailure failure = outcome(schedule);
    if (failure != null) {
      throw failure;
    }
  }

  void runBlocking(CollectiveCase testCase) {
    RankCase part = testCase.part(worldRank());
    run(part.prepare(collectives));
    part.verify();
  }

  /** Starts them all, and waits for them in an order of this rank's own. */
  void runTogether(List<CollectiveCase> cases) {
    List<Schedule> schedules = new ArrayList<>();
    cases.forEach(
        testCase -> schedules.add(testCase.part(worldRank()).prepare(collectives).start()));
    awaitAll(cases, schedules, new Random(worldRank()));
    schedules.forEach(Schedule::release);
  }

  /** Prepares them all, and twice starts them in an order of this rank's own. */
  void runPersistently(List<CollectiveCase> cases) {
    List<Schedule> schedules = new ArrayList<>();
    cases.forEach(
        testCase -> schedules.add(testCase.part(worldRank()).prepare(collectives).persist()));
    Random random = new Random(worldRank());
    for (int repeat = 0; repeat < 2; repeat++) {
      for (int i : shuffled(cases.size(), random)) {
        cases.get(i).part(worldRank()).refill();
        schedules.get(i).start();
      }
      awaitAll(cases, schedules, random);
    }
    schedules.forEach(Schedule::release);
  }

  private void awaitAll(List<CollectiveCase> cases, List<Schedule> schedules, Random random) {
    for (int i : shuffled(cases.size(), random)) {
      rank.progress().await(schedules.get(i));
      if (schedules.get(i).failure() != null) {
        throw schedules.get(i).failure();
      }
      cases.get(i).part(worldRank()).verify();
    }
  }

  private static List<Integer> shuffled(int count, Random random) {
    List<Integer> order = new ArrayList<>(IntStream.range(0, count).boxed().toList());
    Collections.shuffle(order, random);
    return order;
  }
}
