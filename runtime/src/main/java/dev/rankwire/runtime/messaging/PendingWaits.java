package dev.rankwire.runtime.messaging;

import dev.rankwire.pmi.protocol.RankDump;
import dev.rankwire.pmi.protocol.RankDump.Kind;
import dev.rankwire.pmi.protocol.RankDump.Wait;
import dev.rankwire.runtime.messaging.matching.MatchBits;
import java.util.Comparator;
import java.util.List;

/** Describes unfinished sends and receives for a message-queue dump. */
final class PendingWaits {
  private PendingWaits() {}

  /** Receives come first, the newest of them first. */
  static List<Wait> of(List<Transfer> unfinished) {
    return unfinished.stream()
        .filter(transfer -> !isInternal(transfer))
        .sorted(Comparator.comparingLong(PendingWaits::sortKey))
        .map(PendingWaits::waitOf)
        .distinct()
        .toList();
  }

  private static boolean isInternal(Transfer transfer) {
    return transfer instanceof Receive receive
        && receive.awaitsAnySource()
        && receive.wildcardIn != null
        && receive.wildcardIn.internal;
  }

  private static long sortKey(Transfer transfer) {
    return transfer instanceof Receive receive ? -receive.entry.sequence() : 1;
  }

  private static Wait waitOf(Transfer transfer) {
    return switch (transfer) {
      case Send send -> waitOf(Kind.SEND, send.peer, send.context, send.matchBits);
      case Receive receive when receive.entry.isQueued() ->
          waitOf(Kind.RECEIVE, receive.peer, receive.entry.context(), receive.entry.matchBits());
      // It has matched, and waits for the data.
      case Receive receive -> new Wait(Kind.RECEIVE, receive.peer, receive.tag());
    };
  }

  /** A communicator's second context, the odd one, is its collectives'. */
  private static Wait waitOf(Kind kind, int peer, int context, long matchBits) {
    return context % 2 == 0
        ? new Wait(kind, peer, MatchBits.tag(matchBits))
        : new Wait(Kind.COLLECTIVE, peer, RankDump.ANY);
  }
}
