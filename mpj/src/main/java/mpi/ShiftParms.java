package mpi;

/**
 * Two neighbours in a grid. Beyond its edge a rank is -1, with which a send or receive does
 * nothing.
 */
public class ShiftParms {
  public int rank_source;
  public int rank_dest;

  ShiftParms(int source, int destination) {
    rank_source = source;
    rank_dest = destination;
  }
}
