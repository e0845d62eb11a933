package dev.rankwire.mpj;

import dev.rankwire.mpj.Blocks.Flat;
import java.util.List;
import mpi.Datatype;
import mpi.Intracomm;

/**
 * One communicator's collectives that move data. As in MPJ Express, one array may be both what is
 * sent and what is received. A buffer that only the root needs may be null elsewhere.
 */
public final class Collectives {
  private final Intracomm comm;

  Collectives(Intracomm comm) {
    this.comm = comm;
  }

  public void barrier() {
    comm.barrier();
  }

  public void broadcast(Items items, int root) {
    if (!items.type().serialized) {
      comm.bcast(items.view(), items.count(), items.type().datatype, root);
    } else if (comm.getRank() == root) {
      comm.bcastObject(items.objects(), root);
    } else {
      items.store(comm.bcastObject(null, root));
    }
  }

  public void gather(Items own, Blocks all, int root) {
    boolean isRoot = comm.getRank() == root;
    if (own.type().serialized) {
      List<Object[]> received = comm.gatherObject(own.objects(), root);
      if (isRoot) {
        all.store(received);
      }
      return;
    }
    Items sent = isRoot ? own.apartFrom(all.first()) : own;
    Datatype type = sent.type().datatype;
    if (all.counts() == null) {
      Items each = isRoot ? all.first() : new Items(null, 0, 0, sent.type());
      comm.gather(
          sent.view(), sent.count(), type, each.view(), each.count(), each.type().datatype, root);
    } else if (isRoot) {
      Flat flat = all.flat(comm.getSize());
      comm.gatherv(
          sent.view(),
          sent.count(),
          type,
          flat.buffer(),
          flat.counts(),
          flat.displacements(),
          elementOf(all),
          root);
      all.storeFrom(flat);
    } else {
      comm.gatherv(sent.view(), sent.count(), type, root);
    }
  }

  public void scatter(Blocks all, Items own, int root) {
    boolean isRoot = comm.getRank() == root;
    Datatype type = own.type().datatype;
    if (own.type().serialized) {
      own.store(comm.scatterObject(isRoot ? all.objects(comm.getSize()) : List.of(), root));
    } else if (all.counts() == null) {
      Items each = isRoot ? all.first().apartFrom(own) : new Items(null, 0, 0, own.type());
      comm.scatter(
          each.view(), each.count(), each.type().datatype, own.view(), own.count(), type, root);
    } else if (isRoot) {
      Flat flat = all.apartFrom(own).filled(comm.getSize());
      comm.scatterv(
          flat.buffer(),
          flat.counts(),
          flat.displacements(),
          elementOf(all),
          own.view(),
          own.count(),
          type,
          root);
    } else {
      comm.scatterv(own.view(), own.count(), type, root);
    }
  }

  public void allGather(Items own, Blocks all) {
    if (own.type().serialized) {
      all.store(comm.allGatherObject(own.objects()));
      return;
    }
    Items sent = own.apartFrom(all.first());
    Datatype type = sent.type().datatype;
    if (all.counts() == null) {
      Items each = all.first();
      comm.allGather(
          sent.view(), sent.count(), type, each.view(), each.count(), each.type().datatype);
    } else {
      Flat flat = all.flat(comm.getSize());
      comm.allGatherv(
          sent.view(),
          sent.count(),
          type,
          flat.buffer(),
          flat.counts(),
          flat.displacements(),
          elementOf(all));
      all.storeFrom(flat);
    }
  }

  public void allToAll(Blocks outgoing, Blocks incoming) {
    if (outgoing.first().type().serialized) {
      incoming.store(comm.allToAllObject(outgoing.objects(comm.getSize())));
    } else if (outgoing.counts() == null) {
      Items sent = outgoing.first().apartFrom(incoming.first());
      Items each = incoming.first();
      comm.allToAll(
          sent.view(),
          sent.count(),
          sent.type().datatype,
          each.view(),
          each.count(),
          each.type().datatype);
    } else {
      Flat sent = outgoing.apartFrom(incoming.first()).filled(comm.getSize());
      Flat flat = incoming.flat(comm.getSize());
      comm.allToAllv(
          sent.buffer(),
          sent.counts(),
          sent.displacements(),
          elementOf(outgoing),
          flat.buffer(),
          flat.counts(),
          flat.displacements(),
          elementOf(incoming));
      incoming.storeFrom(flat);
    }
  }

  private static Datatype elementOf(Blocks blocks) {
    return blocks.first().type().base.datatype;
  }
}
