package mpi;

import dev.rankwire.runtime.datatype.TypeMap;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.ArenaHolds;
import dev.rankwire.runtime.memory.Element;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.memory.ValueOrder;
import dev.rankwire.runtime.messaging.progress.Progress;
import dev.rankwire.runtime.reduction.Operand;
import dev.rankwire.runtime.reduction.Operator;
import dev.rankwire.runtime.window.RmaOperation;
import dev.rankwire.runtime.window.RmaRequest;
import dev.rankwire.runtime.window.Window;
import java.lang.foreign.MemorySegment.Scope;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks the arguments of a window's puts, gets and atomic calls, and starts them. */
final class RmaCalls {
  private final Comm comm;
  private final Window window;
  private final Region copied = new Region();
  private final Region compared = new Region();

  RmaCalls(Comm comm, Window window) {
    this.comm = comm;
    this.window = window;
  }

  /** A put, get or accumulate. Only the last has an operation. */
  void transfer(
      RmaOperation.Kind kind,
      @Nullable Object buffer,
      long count,
      Datatype type,
      int rank,
      long displacement,
      long targetCount,
      Datatype targetType,
      @Nullable Op op,
      @Nullable RmaRequest request) {
    Progress progress = comm.enter();
    try {
      boolean plain =
          kind != RmaOperation.Kind.ACCUMULATE && type == targetType && count == targetCount;
      if (plain
          && copyAtOnce(kind == RmaOperation.Kind.PUT, buffer, count, type, rank, displacement)) {
        window.skip(request);
      } else {
        startTransfer(
            kind, buffer, count, type, rank, displacement, targetCount, targetType, op, request);
      }
    } catch (MpiFailure e) {
      throw comm.fail(e);
    } finally {
      progress.exit();
    }
  }

  /** A put or get of one run in mapped memory is a copy. Returns false for any other. */
  private boolean copyAtOnce(
      boolean put,
      @Nullable Object buffer,
      long count,
      Datatype type,
      int rank,
      long displacement) {
    TypeMap map = Datatype.committed(type);
    long bytes = count > 0 && map.isDense() ? map.packedSize(count) : 0;
    long address = bytes > 0 ? window.addressOf(rank, displacement, bytes) : 0;
    if (address == 0 || Buffers.isForeign(buffer)) {
      return false;
    }
    Scope held = null;
    try {
      held = ArenaHolds.acquire(Buffers.source(copied, buffer, count, type).scope());
      if (put) {
        copied.readRaw(0, address, bytes);
      } else {
        Buffers.writable(copied).writeRaw(0, address, bytes);
      }
    } finally {
      ArenaHolds.release(held);
      copied.clear();
    }
    window.noteAccess(bytes);
    return true;
  }

  private void startTransfer(
      RmaOperation.Kind kind,
      @Nullable Object buffer,
      long count,
      Datatype type,
      int rank,
      long displacement,
      long targetCount,
      Datatype targetType,
      @Nullable Op op,
      @Nullable RmaRequest request) {
    try (RmaOperation operation = window.begin()) {
      awaitEpoch(rank);
      TypeMap map = Datatype.committed(targetType);
      long targetBytes = map.packedSize(targetCount);
      if (kind == RmaOperation.Kind.GET) {
        checkFits(targetBytes, Buffers.target(operation.result, buffer, count, type).size());
        operation.describe(kind, targetBytes);
      } else {
        checkFits(Buffers.source(operation.origin, buffer, count, type).size(), targetBytes);
        operation.describe(kind, operation.origin.size());
      }
      if (kind == RmaOperation.Kind.ACCUMULATE) {
        checkSameOperand(type, targetType, operation.origin.size());
        combine(operation, op, targetType, buffer, false);
      } else if (type != targetType && count > 0 && targetBytes > 0) {
        checkAlike(Datatype.committed(type), map);
      }
      operation.takeOrder(
          map.dependsOnByteOrder() || Datatype.committed(type).dependsOnByteOrder());
      start(operation, rank, displacement, targetCount, map, request);
    }
  }

  void getAccumulate(
      @Nullable Object origin,
      long count,
      Datatype type,
      @Nullable Object result,
      long resultCount,
      Datatype resultType,
      int rank,
      long displacement,
      long targetCount,
      Datatype targetType,
      Op op,
      @Nullable RmaRequest request) {
    Progress progress = comm.enter();
    try (RmaOperation operation = window.begin()) {
      awaitEpoch(rank);
      TypeMap map = Datatype.committed(targetType);
      long bytes = map.packedSize(targetCount);
      checkFits(bytes, Buffers.target(operation.result, result, resultCount, resultType).size());
      checkSameOperand(resultType, targetType, bytes);
      boolean sends = combine(operation, op, targetType, origin, true) != Operator.NO_OP;
      if (sends) {
        checkSameSize(Buffers.source(operation.origin, origin, count, type).size(), bytes);
        checkSameOperand(type, targetType, bytes);
      }
      operation.describe(sends ? RmaOperation.Kind.GET_ACCUMULATE : RmaOperation.Kind.FETCH, bytes);
      operation.takeOrder(map.dependsOnByteOrder());
      start(operation, rank, displacement, targetCount, map, request);
    } catch (MpiFailure e) {
      throw comm.fail(e);
    } finally {
      progress.exit();
    }
  }

  void compareAndSwap(
      Object origin, Object compare, Object result, Datatype type, int rank, long displacement) {
    Progress progress = comm.enter();
    try (RmaOperation operation = window.begin()) {
      awaitEpoch(rank);
      TypeMap map = Datatype.committed(type);
      operation.combineBy(Operator.REPLACE, comparable(type, map));
      Buffers.source(operation.origin, origin, 1, type);
      Buffers.target(operation.result, result, 1, type);
      operation.expect(window.wordOf(Buffers.source(compared, compare, 1, type)));
      ValueOrder comparedOrder = compared.order();
      compared.clear();
      operation.describe(RmaOperation.Kind.COMPARE_AND_SWAP, map.size());
      operation.takeOrder(map.dependsOnByteOrder());
      operation.addOrder(comparedOrder);
      start(operation, rank, displacement, 1, map, null);
    } catch (MpiFailure e) {
      throw comm.fail(e);
    } finally {
      progress.exit();
    }
  }

  private void awaitEpoch(int rank) {
    if (rank != MPI.PROC_NULL) {
      Comm.checkRank(ErrorClass.RANK, rank, window.size());
      window.awaitEpoch(rank);
    }
  }

  private void start(
      RmaOperation operation,
      int rank,
      long displacement,
      long count,
      TypeMap map,
      @Nullable RmaRequest request) {
    if (rank == MPI.PROC_NULL) {
      window.skip(request);
    } else {
      window.start(operation, rank, displacement, count, map, request);
    }
  }

  private static Operator combine(
      RmaOperation operation,
      @Nullable Op op,
      Datatype type,
      @Nullable Object origin,
      boolean fetches) {
    Operator operator = op == null ? null : op.operator();
    if (operator == null || operator == Operator.EXACT_SUM) {
      throw new MpiFailure(
          ErrorClass.OP, "a window takes only the standard's predefined operations");
    } else if (operator == Operator.NO_OP && !fetches) {
      throw new MpiFailure(ErrorClass.OP, "NO_OP is only for calls that fetch");
    } else if (operator != Operator.REPLACE && operator != Operator.NO_OP) {
      Op.bind(op, type, origin, null);
    }
    operation.combineBy(operator, Objects.requireNonNull(type.operand()));
    return operator;
  }

  private static Operand comparable(Datatype type, TypeMap map) {
    Operand operand = type.operand();
    if (operand == null || !operand.isWord() || map.size() != operand.bytes()) {
      throw new MpiFailure(
          ErrorClass.TYPE, "compareAndSwap takes one integer or logical value of up to 8 bytes");
    }
    return operand;
  }

  private static void checkFits(long bytes, long room) {
    if (bytes > room) {
      throw new MpiFailure(
          ErrorClass.TRUNCATE,
          "the access moves %d bytes, but the other side's count and datatype hold %d"
              .formatted(bytes, room));
    }
  }

  private static void checkSameSize(long originBytes, long targetBytes) {
    if (originBytes != targetBytes) {
      throw new MpiFailure(
          ErrorClass.COUNT,
          "the origin gives %d bytes to combine with %d of the target"
              .formatted(originBytes, targetBytes));
    }
  }

  /** No values at all match any datatype. */
  private static void checkSameOperand(Datatype type, Datatype targetType, long bytes) {
    if (targetType.operand() == null || (bytes > 0 && type.operand() != targetType.operand())) {
      throw new MpiFailure(
          ErrorClass.TYPE,
          "all datatypes of an atomic call must be made of one and the same predefined datatype");
    }
  }

  /** Bytes, and datatypes that mix several kinds, go with anything. */
  private static void checkAlike(TypeMap origin, TypeMap target) {
    Element here = origin.element();
    Element there = target.element();
    if (here != there
        && here != null
        && there != null
        && here != Element.BYTE
        && there != Element.BYTE) {
      throw new MpiFailure(
          ErrorClass.TYPE,
          "the origin's datatype is made of %s, but the target's of %s".formatted(here, there));
    }
  }
}
