package dev.rankwire.runtime.rank;

import dev.rankwire.pmi.protocol.ControlMessage;
import dev.rankwire.runtime.bootstrap.Bootstrap;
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
 * The network of a rank in a job that survives its ranks' deaths: each poll also handles the deaths
 * that the agent reports. Any other job polls its transports directly, and pays nothing for this.
 */
final class FailureDetector implements Network {
  /**
   * As many as the frames that the largest inbox holds, but finite, since other ranks may keep
   * sending.
   */
  private static final int MAX_DRAINING_POLLS = 1 << 18;

  /** Enough to visit a fabric that is polled rarely because it is quiet. */
  private static final int IDLE_POLLS_WHEN_DRAINED = 64;

  private final Transports transports;
  private final Queue<ControlMessage> reports = new ConcurrentLinkedQueue<>();

  /**
   * Deaths of ranks of other groups that are not peers yet: at most one for each rank of the job.
   */
  private final List<ControlMessage> ofUnknownPeers = new ArrayList<>();

  private @Nullable PeerFailures peerFailures;
  private int remotePeersSeen;
  private int firstRank;
  private int size;

  FailureDetector(Transports transports) {
    this.transports = transports;
  }

  /** For a rank that has joined its job. A death before that ends the job. */
  void start(Bootstrap bootstrap, PeerFailures failures) {
    peerFailures = failures;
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
    if (!ofUnknownPeers.isEmpty() && remotePeersSeen != transports.remotePeersOfJob()) {
      reports.addAll(ofUnknownPeers);
      ofUnknownPeers.clear();
    }
    ControlMessage report = reports.poll();
    if (report == null) {
      return transports.poll();
    }
    int rank = report.status() - firstRank;
    int peer = rank >= 0 && rank < size ? rank : transports.remotePeerFor(report.status());
    if (peer == RemoteGroups.UNKNOWN) {
      remotePeersSeen = transports.remotePeersOfJob();
      ofUnknownPeers.add(report);
    } else {
      drain();
      Objects.requireNonNull(peerFailures).recordDeath(peer, "it " + report.text());
    }
    return true;
  }

  @Override
  public void spin(int looks) {
    transports.spin(looks);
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
