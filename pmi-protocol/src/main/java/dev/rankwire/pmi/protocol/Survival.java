package dev.rankwire.pmi.protocol;

import java.util.Map;

/** The variable that tells agents and ranks alike that the job goes on when a rank dies. */
public final class Survival {
  public static final String VARIABLE = "RANKWIRE_ON_RANK_FAILURE";
  public static final String CONTINUE = "Continue";

  private Survival() {}

  public static boolean isAskedForIn(Map<String, String> environment) {
    return CONTINUE.equals(environment.get(VARIABLE));
  }
}
