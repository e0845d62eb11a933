package mpi;

/** A graph, as {@link Intracomm#createGraph} was given it. */
public final class GraphParms {
  private final int[] index;
  private final int[] edges;

  GraphParms(int[] index, int[] edges) {
    this.index = index;
    this.edges = edges;
  }

  /** The number of nodes. */
  public int getIndexCount() {
    return index.length;
  }

  /** The number of edges of nodes 0 to {@code i} together. */
  public int getIndex(int i) {
    return index[i];
  }

  /** The number of edges. */
  public int getEdgeCount() {
    return edges.length;
  }

  /** The node that edge {@code i} leads to. */
  public int getEdge(int i) {
    return edges[i];
  }
}
