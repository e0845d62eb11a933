package dev.rankwire.runtime.object;

import dev.rankwire.runtime.collective.BlockingCollectives;
import dev.rankwire.runtime.collective.Collectives;
import dev.rankwire.runtime.collective.Schedule;
import dev.rankwire.runtime.membership.CheckedSteps.Runner;
import dev.rankwire.runtime.membership.Membership;
import dev.rankwire.runtime.rank.Rank;
import dev.rankwire.runtime.serialization.Serializer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * What the steps of one collective call share. They run without the progress lock, since they call
 * the program's code. Only the collectives of bytes take it.
 */
public final class ObjectCall {
  final Rank process;
  final Membership members;
  final Serializer serializer;
  final Outcome outcome;

  /** This rank in its own group. */
  final int rank;

  /** The ranks that data goes to: those of the remote group, in an intercommunicator. */
  final int size;

  private final Runner runner;

  public ObjectCall(Rank process, Membership members, Runner runner) {
    this.process = process;
    this.members = members;
    this.runner = runner;
    rank = members.communicator().rank();
    size = members.communicator().size();
    serializer = new Serializer(process.registry(), rank);
    outcome = new Outcome(members, this);
  }

  /** For the short steps that every call has. Returns false if the step needs a schedule. */
  boolean runDirectly(Predicate<BlockingCollectives> collective) {
    process.progress().enter();
    try {
      return !members.isInter() && collective.test(members.collectives().blocking());
    } finally {
      process.progress().exit();
    }
  }

  void run(Function<Collectives, Schedule> collective) {
    runner.run(() -> collective.apply(members.collectives()));
  }
}
