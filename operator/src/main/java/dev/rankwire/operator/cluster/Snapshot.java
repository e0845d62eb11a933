package dev.rankwire.operator.cluster;

import dev.rankwire.operator.decision.Observation;
import dev.rankwire.operator.kind.Job;
import java.util.List;

/** An observation with the objects that it was read from, on which its decision is carried out. */
public record Snapshot(Job job, List<CachedPod> pods, Observation observation) {}
