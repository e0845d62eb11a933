package dev.rankwire.operator.cluster;

import static java.util.Objects.requireNonNull;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.pmi.protocol.AttemptId;
import dev.rankwire.pmi.server.AttemptProgress;
import dev.rankwire.pmi.server.AttemptSpec;
import dev.rankwire.pmi.server.PmiServer;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Runs the PMI server for the cluster's live attempts, and turns their progress into events. */
public final class PmiHost {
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

  public boolean isLive(AttemptId attempt) {
    return liveJob(attempt).isPresent();
  }

  /** Frees the server's state for attempts that have ended or whose job is gone. */
  public void forgetEnded() {
    for (AttemptId attempt : List.copyOf(admitted)) {
      if (!isLive(attempt)) {
        admitted.remove(attempt);
        requireNonNull(serving).server().forget(attempt);
      }
    }
  }

  Instant since() {
    return requireNonNull(serving).since();
  }

  AttemptProgress progress(AttemptId attempt) {
    return requireNonNull(serving).server().progress(attempt);
  }

  private Optional<AttemptSpec> admit(AttemptId attempt) {
    return liveJob(attempt)
        .flatMap(CachedJob::shape)
        .map(
            shape -> {
              admitted.add(attempt);
              return new AttemptSpec(shape, credentials.of(attempt));
            });
  }

  private Optional<CachedJob> liveJob(AttemptId id) {
    return cache
        .job(id.jobUid())
        .filter(
            job -> {
              AttemptStatus attempt = job.attempt();
              return attempt != null && attempt.live() && attempt.number() == id.attempt();
            });
  }

  private void wake(AttemptId attempt) {
    cache.job(attempt.jobUid()).ifPresent(job -> cache.wake(ResourceID.fromResource(job)));
  }
}
