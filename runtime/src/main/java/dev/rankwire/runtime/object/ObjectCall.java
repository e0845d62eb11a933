package dev.rankwire.runtime.object;

import dev.rankwire.runtime.collective.BlockingCollectives;
import dev.rankwire.runtime.collective.Collectives;
import dev.rankwire.runtime.collective.Schedule;
import dev.rankwire.runtime.error.MpiFailure;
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

  /**
   * A step that the ranks next {@link Outcome#agree} on. If it fails on some only, as when a
   * process has died, they must not leave the others waiting there.
   */
  void step(Function<Collectives, Schedule> collective) {
    try {
      run(collective);
    } catch (MpiFailure e) {
      outcome.fail(e);
    }
  }

  void step(Predicate<BlockingCollectives> directly, Function<Collectives, Schedule> collective) {
    try {
      run(directly, collective);
    } catch (MpiFailure e) {
      outcome.fail(e);
    }
  }

  /** A short collective costs less {@code directly}, which returns false if it needs a schedule. */
  void run(Predicate<BlockingCollectives> directly, Function<Collectives, Schedule> collective) {
    if (members.isInter() || !runDirectly(directly)) {
      run(collective);
    }
  }

  void run(Function<Collectives, Schedule> collective) {
    runner.run(() -> collective.apply(members.collectives()));
  }

  private boolean runDirectly(Predicate<BlockingCollectives> collective) {
    process.progress().enter();
    try {
      return collective.test(members.collectives().blocking());
    } finally {
      process.progress().exit();
    }
  }
}
