package mpjdev;

/** The fields of {@link mpi.Status}. */
public class Status {
  public int source;
  public int tag;

  /** The request's place in the array of a call that completes several. */
  public int index;

  /** The items received. After a probe, the array elements that were sent. */
  public int count;

  public int countInBytes;

  /** As {@link #count}, in array elements. */
  public int numEls;

  public Status() {}
}
