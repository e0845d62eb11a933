package mpi;

/** The caller's edges in a distributed graph. Without weights, each edge weighs 1. */
public final class DistGraphNeighbors {
  private final int[] sources;
  private final int[] sourceWeights;
  private final int[] destinations;
  private final int[] destinationWeights;
  private final boolean weighted;

  DistGraphNeighbors(
      int[] sources,
      int[] sourceWeights,
      int[] destinations,
      int[] destinationWeights,
      boolean weighted) {
    this.sources = sources;
    this.sourceWeights = sourceWeights;
    this.destinations = destinations;
    this.destinationWeights = destinationWeights;
    this.weighted = weighted;
  }

  /** The number of incoming edges. */
  public int getInDegree() {
    return sources.length;
  }

  /** The number of outgoing edges. */
  public int getOutDegree() {
    return destinations.length;
  }

  /** Whether the graph was made with weights. */
  public boolean isWeighted() {
    return weighted;
  }

  /** The rank that incoming edge {@code i} comes from. */
  public int getSource(int i) {
    return sources[i];
  }

  /** The weight of incoming edge {@code i}. */
  public int getSourceWeight(int i) {
    return sourceWeights[i];
  }

  /** The rank that outgoing edge {@code i} leads to. */
  public int getDestination(int i) {
    return destinations[i];
  }

  /** The weight of outgoing edge {@code i}. */
  public int getDestinationWeight(int i) {
    return destinationWeights[i];
  }
}
