package dev.rankwire.runtime.transport.verbs.model;

import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_EVENT_GID_CHANGE;

import java.util.List;
import java.util.SplittableRandom;

/** Faults that the seed chooses, and that strike as the wire turns. */
final class Faults {
  private static final int TURNS_BETWEEN_FAULTS = 200;
  private static final int DATAGRAMS_PER_LOSS = 200;

  boolean transients;

  /** The turn at which something breaks for good. */
  long fatalTurn = -1;

  private final ModelFabric fabric;

  Faults(ModelFabric fabric) {
    this.fabric = fabric;
  }

  void onTurn(long turn) {
    SplittableRandom random = fabric.random;
    if (transients && random.nextInt(TURNS_BETWEEN_FAULTS) == 0) {
      Card card = any(fabric.cards().toList());
      switch (random.nextInt(3)) {
        case 0 -> card.flap(random.nextInt(100));
        case 1 -> card.failResolutions(1);
        default -> card.raise(IBV_EVENT_GID_CHANGE);
      }
    }
    if (turn == fatalTurn) {
      Card card = any(fabric.cards().toList());
      switch (random.nextInt(4)) {
        case 0 -> card.setUp(false);
        case 1 -> card.removeAddress(Card.NODE_GID);
        case 2 -> card.crash();
        default -> card.fail(any(List.of(Opcode.values())));
      }
    }
  }

  boolean losesDatagram() {
    return transients && fabric.random.nextInt(DATAGRAMS_PER_LOSS) == 0;
  }

  private <T> T any(List<T> choices) {
    return choices.get(fabric.random.nextInt(choices.size()));
  }
}
