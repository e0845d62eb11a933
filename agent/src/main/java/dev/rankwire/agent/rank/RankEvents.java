package dev.rankwire.agent.rank;

import dev.rankwire.pmi.protocol.Failure;

/** What a pod's ranks do that concerns the whole job. Reported on the event loop. */
public interface RankEvents {
  void usesTransport(String name);

  void warns(int rank, String text);

  /** A rank has sent PMI's {@code init}. */
  default void initialized(int rank) {}

  /** A rank has called {@code Termination.watch}. */
  default void watchesTermination(int rank) {}

  void failed(Failure failure);

  /**
   * A rank has died that the others could do without. Returns whether they go on. If not, it is
   * reported as a failure next.
   */
  default boolean survives(Failure loss) {
    return false;
  }

  /** A rank has ended well, having entered so many barriers. */
  void left(int rank, int barriers);

  /** The pod's last rank has ended, well or not. */
  void allEnded();
}
