package dev.rankwire.runtime.collective.planner;

import dev.rankwire.runtime.collective.plan.ArgumentDigest;
import dev.rankwire.runtime.collective.plan.Planner;
import dev.rankwire.runtime.collective.plan.Team;

/** Turns a call into a plan, for the ranks of one communicator. */
public sealed interface CommunicatorPlanner permits IntracommPlanner, IntercommPlanner {
  /** The ranks that this one exchanges data with. */
  Team peers();

  void plan(Planner planner, CollectiveArguments call);

  /** The {@link ArgumentDigest} of what every rank of this group must give alike. */
  int digest(CollectiveArguments call);

  /** The part of a call that every peer must give alike, in words. */
  String describe(CollectiveArguments call);
}
