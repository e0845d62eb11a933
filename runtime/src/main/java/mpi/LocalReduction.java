package mpi;

import dev.rankwire.runtime.memory.ArenaHolds;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.memory.ValueOrder;
import dev.rankwire.runtime.reduction.Combiner;
import dev.rankwire.runtime.reduction.Reduction;
import java.lang.foreign.MemorySegment.Scope;

/** {@link Comm#reduceLocal}. A thread keeps one, since making it takes longer than a short call. */
final class LocalReduction {
  private static final ThreadLocal<LocalReduction> OF_THREAD = new ThreadLocal<>();

  private final Combiner combiner = new Combiner();
  private final Region in = new Region();
  private final Region inOut = new Region();
  private boolean running;

  private LocalReduction() {}

  static void run(Object inBuf, Object inOutBuf, long count, Datatype type, Op op) {
    LocalReduction own = OF_THREAD.get();
    // A program's operation may itself call reduceLocal.
    if (own == null || own.running) {
      own = new LocalReduction();
      OF_THREAD.set(own);
    }
    own.running = true;
    try {
      Reduction reduction = Op.bind(op, type, inBuf, inOutBuf);
      Buffers.source(own.in, inBuf, count, type);
      Buffers.target(own.inOut, inOutBuf, count, type);
      own.combine(reduction);
    } finally {
      own.in.clear();
      own.inOut.clear();
      own.running = false;
    }
  }

  private void combine(Reduction reduction) {
    if (in.size() > 0 && in.order().conflictsWith(inOut.order())) {
      throw ValueOrder.conflict("the two buffers");
    }
    Scope heldIn = ArenaHolds.acquire(in.scope());
    Scope heldInOut = null;
    try {
      heldInOut = ArenaHolds.acquire(inOut.scope());
      combiner.combine(reduction, in, inOut);
    } finally {
      ArenaHolds.release(heldInOut);
      ArenaHolds.release(heldIn);
    }
  }
}
