package dev.rankwire.operator.cluster;

import static java.util.Objects.requireNonNull;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.InvalidJobException;
import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.operator.kind.Job;
import dev.rankwire.pmi.protocol.AttemptId;
import dev.rankwire.pmi.protocol.JobShape;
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
        .flatMap(PmiHost::described)
        .map(
            job -> {
              admitted.add(attempt);
              return new AttemptSpec(
                  new JobShape(job.podCount(), job.roles().getLast().ranksPerPod()),
                  credentials.of(attempt));
            });
  }

  /** Empty for a job that an edit has just made invalid, whose attempt is about to end. */
  private static Optional<JobDescription> described(Job job) {
    try {
      return Optional.of(job.describe());
    } catch (InvalidJobException e) {
      return Optional.empty();
    }
  }

  private Optional<Job> liveJob(AttemptId id) {
    return cache
        .job(id.jobUid())
        .filter(
            job -> {
              AttemptStatus attempt = job.attempt();
              return attempt != null && attempt.live() && attempt.number() == id.attempt();
            });
  }

  private void wake(AttemptId attempt) {
    cache
        .job(attempt.jobUid())
        .ifPresent(job -> cache.wake(ResourceID.fromResource(job.resource())));
  }
}
