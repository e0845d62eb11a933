package dev.rankwire.runtime.rank;

import dev.rankwire.pmi.protocol.ControlMessage;
import dev.rankwire.runtime.bootstrap.Bootstrap;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.Network;
import dev.rankwire.runtime.messaging.PeerFailures;
import dev.rankwire.runtime.transport.Link;
import dev.rankwire.runtime.transport.RemoteGroups;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * The network of a rank that outlives others: its polls also take in the deaths that the agent
 * reports. Any other job polls its transports directly, and pays nothing for this.
 */
final class FailureDetector implements Network {
  /** Several times the frames that an inbox holds, yet an end if the living keep sending. */
  private static final int MAX_DRAINING_POLLS = 4096;

  /** Enough to visit a fabric that is polled rarely because it is quiet. */
  private static final int IDLE_POLLS_WHEN_DRAINED = 64;

  private final Transports transports;
  private final Queue<ControlMessage> reports = new ConcurrentLinkedQueue<>();

  /** Deaths of ranks that this one may be about to meet: at most one for each rank of the job. */
  private final List<ControlMessage> ofStrangers = new ArrayList<>();

  private @Nullable PeerFailures losses;
  private int guestsSeen;
  private int firstRank;
  private int size;

  FailureDetector(Transports transports) {
    this.transports = transports;
  }

  /** For a rank that has joined its job. A death before that ends the job. */
  void start(Bootstrap bootstrap, PeerFailures record) {
    losses = record;
    firstRank = bootstrap.firstRankInJob();
    size = bootstrap.size();
    bootstrap.listen(ControlMessage.Verb.LOST, reports::add);
    bootstrap.reportJoined();
  }

  @Override
  public Link link(int peer) {
    return transports.link(peer);
  }

  @Override
  public boolean poll() {
    if (!ofStrangers.isEmpty() && guestsSeen != transports.remotePeersOfJob()) {
      reports.addAll(ofStrangers);
      ofStrangers.clear();
    }
    ControlMessage report = reports.poll();
    if (report == null) {
      return transports.poll();
    }
    int rank = report.status() - firstRank;
    int peer = rank >= 0 && rank < size ? rank : transports.remotePeerFor(report.status());
    if (peer == RemoteGroups.UNKNOWN) {
      guestsSeen = transports.remotePeersOfJob();
      ofStrangers.add(report);
    } else {
      transports.onDeath(peer);
      drain();
      Objects.requireNonNull(losses).recordDeath(peer, "it " + report.text());
    }
    return true;
  }

  @Override
  public int take(long word0, long word1, Region payload, int spins) {
    return transports.take(word0, word1, payload, spins);
  }

  @Override
  public void spin() {
    transports.spin();
  }

  @Override
  public void await(long nanos) {
    transports.await(nanos);
  }

  /** What the dead rank sent, and is already here, can still be received. */
  private void drain() {
    int idle = 0;
    for (int polls = 0; polls < MAX_DRAINING_POLLS && idle < IDLE_POLLS_WHEN_DRAINED; polls++) {
      idle = transports.poll() ? 0 : idle + 1;
    }
  }
}
