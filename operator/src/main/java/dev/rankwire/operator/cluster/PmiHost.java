package dev.rankwire.operator.cluster;

import static java.util.Objects.requireNonNull;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.operator.decision.Succession;
import dev.rankwire.pmi.protocol.AttemptId;
import dev.rankwire.pmi.protocol.Credential;
import dev.rankwire.pmi.protocol.JobShape;
import dev.rankwire.pmi.server.AttemptProgress;
import dev.rankwire.pmi.server.AttemptSpec;
import dev.rankwire.pmi.server.PmiServer;
import dev.rankwire.pmi.server.Successor;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Runs the PMI server for the cluster's attempts, and turns their progress into events. */
public final class PmiHost {
  /** The spec may have changed since an attempt ended. This has room for a launcher too. */
  private static final JobShape ANY_SHAPE = new JobShape(10_001, 1);

  private final ClusterCache cache;
  private final Credentials credentials;
  private final Set<AttemptId> admitted = ConcurrentHashMap.newKeySet();
  private volatile @Nullable Serving serving;

  private record Serving(PmiServer server, Instant since) {}

  public PmiHost(ClusterCache cache, Credentials credentials) {
    this.cache = cache;
    this.credentials = credentials;
  }

  /** Only the leader listens: an agent that a follower refuses tries again. */
  public void listen(InetSocketAddress address, Instant now) throws IOException {
    serving =
        new Serving(PmiServer.start(address, this::admit, (attempt, _) -> wake(attempt)), now);
  }

  public boolean isLive(AttemptId id) {
    return latest(id).filter(AttemptStatus::live).isPresent();
  }

  /**
   * Tells the agents of ended attempts to stop, and frees the server's state once what they answer
   * no longer matters.
   */
  public void stopEnded(Instant now) {
    PmiServer server = requireNonNull(serving).server();
    for (AttemptId id : List.copyOf(admitted)) {
      tellIfEnded(id);
      if (latest(id).filter(attempt -> !attempt.hasStopped(now)).isEmpty()) {
        admitted.remove(id);
        server.forget(id);
      }
    }
  }

  /** Does the telling at once for one job, since a restart in place waits for it. */
  public void tellAgentsOf(String jobUid) {
    latestOf(jobUid)
        .ifPresent(
            latest -> {
              tellIfEnded(new AttemptId(jobUid, latest.number() - 1));
              tellIfEnded(new AttemptId(jobUid, latest.number()));
            });
  }

  private void tellIfEnded(AttemptId id) {
    if (hasEnded(id)) {
      PmiServer server = requireNonNull(serving).server();
      server.end(id);
      successorOf(id).ifPresent(next -> server.follow(id, next));
    }
  }

  private Optional<Successor> successorOf(AttemptId id) {
    return latestOf(id.jobUid()).flatMap(latest -> Succession.after(id.attempt(), latest));
  }

  private Credential credentialOf(AttemptId id) {
    int first =
        latestOf(id.jobUid())
            .map(latest -> Math.min(id.attempt(), latest.firstAttempt()))
            .orElse(id.attempt());
    return credentials.of(new AttemptId(id.jobUid(), first));
  }

  Instant since() {
    return requireNonNull(serving).since();
  }

  AttemptProgress progress(AttemptId attempt) {
    return requireNonNull(serving).server().progress(attempt);
  }

  private Optional<AttemptSpec> admit(AttemptId id) {
    Optional<AttemptSpec> spec =
        hasEnded(id)
            ? Optional.of(
                new AttemptSpec(
                    ANY_SHAPE,
                    credentialOf(id),
                    AttemptSpec.State.ENDED,
                    successorOf(id).orElse(null)))
            : latest(id).flatMap(attempt -> specOfLive(id, attempt));
    spec.ifPresent(_ -> admitted.add(id));
    return spec;
  }

  private Optional<AttemptSpec> specOfLive(AttemptId id, AttemptStatus attempt) {
    AttemptSpec.State state =
        attempt.placement() == null ? AttemptSpec.State.HELD : AttemptSpec.State.LIVE;
    return cache
        .job(id.jobUid())
        .flatMap(CachedJob::shape)
        .map(shape -> new AttemptSpec(shape, credentialOf(id), state));
  }

  /** An attempt never comes back to life, so even a stale cache is right when it says so. */
  private boolean hasEnded(AttemptId id) {
    return latestOf(id.jobUid())
        .filter(latest -> id.attempt() < latest.number() + (latest.live() ? 0 : 1))
        .isPresent();
  }

  /** Empty unless this is its job's latest attempt. */
  private Optional<AttemptStatus> latest(AttemptId id) {
    return latestOf(id.jobUid()).filter(attempt -> attempt.number() == id.attempt());
  }

  private Optional<AttemptStatus> latestOf(String jobUid) {
    return cache.job(jobUid).map(CachedJob::attempt);
  }

  private void wake(AttemptId attempt) {
    cache.job(attempt.jobUid()).ifPresent(job -> cache.wake(ResourceID.fromResource(job)));
  }
}
