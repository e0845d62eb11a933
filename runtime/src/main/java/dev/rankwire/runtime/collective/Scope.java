package dev.rankwire.runtime.collective;

/** The ranks of one communicator, which know how to turn a call into a plan. */
sealed interface Scope permits IntraScope, InterScope {
  /** The ranks that this one exchanges data with. */
  Team peers();

  void plan(Planner planner, Call call);

  /** The {@link Digest} of what every rank of this group must give alike. */
  int digest(Call call);

  /** The part of a call that every peer must give alike, in words. */
  String describe(Call call);
}
