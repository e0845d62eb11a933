package dev.rankwire.operator.cluster;

import dev.rankwire.operator.decision.Observation;
import dev.rankwire.operator.kind.Job;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An observation with the objects that it was read from, on which its decision is carried out. */
public record Snapshot(
    Job job, List<CachedPod> pods, @Nullable CachedWorkload workload, Observation observation) {}
