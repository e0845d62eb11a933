package dev.rankwire.runtime.collective;

/** Each round signals the member twice as far ahead as the last did. Cost: α⌈log p⌉. */
final class DisseminationBarrier {
  private DisseminationBarrier() {}

  static void plan(Plan plan, Team team) {
    for (int distance = 1; distance < team.size(); distance *= 2) {
      swapSignals(plan, team, team.after(distance), team.after(-distance));
    }
  }

  static void swapSignals(Plan plan, Team team, int to, int from) {
    plan.signal(team, to);
    plan.receiveSignal(team, from);
    plan.await();
  }
}
