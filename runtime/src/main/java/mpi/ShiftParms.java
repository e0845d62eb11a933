package mpi;

/** The two partners of a shift along a grid, each {@link MPI#PROC_NULL} beyond an edge. */
public final class ShiftParms {
  private final int source;
  private final int destination;

  ShiftParms(int source, int destination) {
    this.source = source;
    this.destination = destination;
  }

  /** The rank to receive from. */
  public int getRankSource() {
    return source;
  }

  /** The rank to send to. */
  public int getRankDest() {
    return destination;
  }
}
