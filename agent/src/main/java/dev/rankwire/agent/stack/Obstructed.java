package dev.rankwire.agent.stack;

import dev.rankwire.agent.inquiry.Obstacle;

/** A stack cannot be read. */
final class Obstructed extends Exception {
  private static final long serialVersionUID = 1;

  private final Obstacle obstacle;

  Obstructed(Obstacle obstacle) {
    super(obstacle.name());
    this.obstacle = obstacle;
  }

  Obstacle obstacle() {
    return obstacle;
  }
}
