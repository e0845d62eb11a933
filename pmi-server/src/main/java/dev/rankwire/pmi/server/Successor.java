package dev.rankwire.pmi.server;

import dev.rankwire.pmi.protocol.LinkMessage;
import java.util.function.IntPredicate;

/**
 * What follows an attempt in the pods that wait for a restart in place.
 *
 * @param keeps whether the pod with an index takes part in it. The others' agents exit.
 */
public record Successor(int attempt, int pods, IntPredicate keeps) {
  public static final Successor NONE = new Successor(0, 0, _ -> false);

  LinkMessage answerTo(int pod) {
    return keeps.test(pod) ? new LinkMessage.Restart(attempt, pods) : new LinkMessage.End();
  }
}
