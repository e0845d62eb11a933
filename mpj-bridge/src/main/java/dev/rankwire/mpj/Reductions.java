package dev.rankwire.mpj;

import dev.rankwire.mpj.Operation.Binding;
import java.util.Arrays;
import java.util.function.BinaryOperator;
import mpi.Intracomm;

/** One communicator's reductions. One array may be both the operand and the result. */
public final class Reductions {
  private final Intracomm comm;

  Reductions(Intracomm comm) {
    this.comm = comm;
  }

  public void reduce(Items own, Items result, Operation operation, int root) {
    boolean isRoot = comm.getRank() == root;
    if (own.type().serialized) {
      Object[] reduced = comm.reduceObject(own.objects(), onObjects(operation, own), root);
      if (isRoot) {
        result.store(reduced);
      }
      return;
    }
    Binding how = operation.bind(own.type(), own.count());
    comm.reduce(
        (isRoot ? own.apartFrom(result) : own).view(),
        isRoot ? result.view() : null,
        how.count(),
        how.datatype(),
        how.op(),
        root);
  }

  @SuppressWarnings("ReferenceEquality")
  public void allReduce(Items own, Items result, Operation operation) {
    if (own.type().serialized) {
      result.store(comm.allReduceObject(own.objects(), onObjects(operation, own)));
      return;
    }
    Binding how = operation.bind(own.type(), own.count());
    if (own.buffer() == result.buffer() && own.offset() == result.offset()) {
      comm.allReduce(result.view(), how.count(), how.datatype(), how.op());
    } else {
      comm.allReduce(
          own.apartFrom(result).view(), result.view(), how.count(), how.datatype(), how.op());
    }
  }

  public void scan(Items own, Items result, Operation operation) {
    if (own.type().serialized) {
      result.store(comm.scanObject(own.objects(), onObjects(operation, own)));
      return;
    }
    Binding how = operation.bind(own.type(), own.count());
    comm.scan(own.apartFrom(result).view(), result.view(), how.count(), how.datatype(), how.op());
  }

  /** The counts of {@code own} and {@code result} are ignored. */
  public void reduceScatter(Items own, Items result, int[] counts, Operation operation) {
    if (counts.length < comm.getSize()) {
      throw Errors.of("there must be a count for each of " + comm.getSize() + " ranks");
    }
    long total = Arrays.stream(counts, 0, comm.getSize()).mapToLong(ItemType::length).sum();
    Items all = own.at(0, ItemType.narrowed(total));
    Items share = result.at(0, counts[comm.getRank()]);
    ItemType type = own.type();
    if (operation.isPredefined() && !type.serialized) {
      Binding how = operation.bind(type, all.count());
      comm.reduceScatter(
          all.apartFrom(result).view(), share.view(), counts, how.datatype(), how.op());
      return;
    }
    // A function must see all the items at once.
    Items reduced = all.apartFrom(all);
    allReduce(reduced, reduced, operation);
    long before = Arrays.stream(counts, 0, comm.getRank()).asLongStream().sum();
    share.unpack(reduced.at(before * type.extent(), share.count()).pack(), 0);
  }

  private static BinaryOperator<Object[]> onObjects(Operation operation, Items own) {
    operation.checkSuitsObjects();
    return (in, inOut) -> operation.combineObjects(in, inOut, own.count(), own.type());
  }
}
