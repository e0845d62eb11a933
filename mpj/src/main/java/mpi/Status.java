package mpi;

import dev.rankwire.mpj.ItemType;
import dev.rankwire.mpj.Numbers;
import dev.rankwire.mpj.Receipt;
import org.jspecify.annotations.Nullable;

/** What a receive got, or what a probe saw. */
@SuppressWarnings("SameNameButDifferent")
public class Status extends mpjdev.Status implements Freeable {
  private final Receipt receipt;

  public Status() {
    this(Receipt.EMPTY, null);
  }

  /** A copy. */
  public Status(mpjdev.Status other) {
    receipt = other instanceof Status whole ? whole.receipt : Receipt.EMPTY;
    source = other.source;
    tag = other.tag;
    index = other.index;
    count = other.count;
    countInBytes = other.countInBytes;
    numEls = other.numEls;
  }

  /** A probe and a send have no type. */
  Status(Receipt receipt, @Nullable ItemType type) {
    this.receipt = receipt;
    source = receipt.source();
    tag = receipt.tag();
    index = Numbers.UNDEFINED;
    count = type == null ? receipt.elementsSent() : receipt.count(type);
    numEls = type == null ? receipt.elementsSent() : receipt.elements(type);
    countInBytes = (int) Math.min(receipt.bytes(), Integer.MAX_VALUE);
  }

  /** The items received, or {@link MPI#UNDEFINED} if that is no whole number. */
  public int Get_count(Datatype datatype) throws MPIException {
    return receipt.count(Datatype.of(datatype));
  }

  /** The array elements received. */
  public int Get_elements(Datatype datatype) throws MPIException {
    return receipt.elements(Datatype.of(datatype));
  }

  public boolean Test_cancelled() throws MPIException {
    return receipt.cancelled();
  }

  @Override
  public void free() {}

  Status at(int place) {
    index = place;
    return this;
  }
}
