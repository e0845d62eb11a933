package dev.rankwire.runtime.messaging;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.transport.BulkTransfer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The transfers that are in a rendezvous, by the id that frames carry. */
final class RendezvousTable {
  private @Nullable Transfer[] byId = new Transfer[16];
  private int[] freeIds = new int[16];
  private int freeCount;
  private int nextId;

  boolean isEmpty() {
    return freeCount == nextId;
  }

  /** Gives the transfer an id, or fails it if all are taken. */
  boolean open(Transfer transfer) {
    if (freeCount == 0 && nextId > Frames.MAX_ID) {
      transfer.finish(
          new MpiFailure(
              ErrorClass.SYSRESOURCE,
              "more than " + Frames.MAX_ID + " messages are outstanding; wait for some"));
      return false;
    }
    if (freeCount == 0 && nextId == byId.length) {
      byId = Arrays.copyOf(byId, nextId * 2);
      freeIds = Arrays.copyOf(freeIds, nextId * 2);
    }
    transfer.id = freeCount > 0 ? freeIds[--freeCount] : nextId++;
    byId[transfer.id] = transfer;
    return true;
  }

  /** The open transfer with that id, provided that it is with that peer. */
  @Nullable Transfer find(int id, int peer) {
    Transfer transfer = id < nextId ? byId[id] : null;
    return transfer != null && transfer.peer == peer ? transfer : null;
  }

  /** Frees the transfer's id and ends the peer's access to its buffer, if it has either. */
  void close(Transfer transfer) {
    withdraw(transfer);
    transfer.inBulk = false;
    if (transfer.id != Transfer.NO_ID) {
      byId[transfer.id] = null;
      freeIds[freeCount++] = transfer.id;
      transfer.id = Transfer.NO_ID;
    }
  }

  static void withdraw(Transfer transfer) {
    BulkTransfer.Exposure exposure = transfer.exposure;
    if (exposure != null) {
      transfer.exposure = null;
      exposure.close();
    }
  }

  List<Transfer> all() {
    return Arrays.stream(byId, 0, nextId).filter(Objects::nonNull).toList();
  }

  List<Transfer> with(int peer) {
    List<Transfer> found = new ArrayList<>();
    for (int id = 0; id < nextId; id++) {
      Transfer transfer = find(id, peer);
      if (transfer != null) {
        found.add(transfer);
      }
    }
    return found;
  }
}
