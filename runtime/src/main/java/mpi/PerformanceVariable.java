package mpi;

import dev.rankwire.runtime.collective.Tuning;
import dev.rankwire.runtime.registry.Counter;

/** A counter of the runtime, which a {@link PerformanceSession} measures. */
public final class PerformanceVariable extends ToolVariable {
  /** How a value behaves: the standard's classes of performance variable. */
  public enum Kind {
    /** An item of the variable's enumeration. */
    STATE,
    /** How much of something is in use now. */
    LEVEL,
    /** How much of something there is. */
    SIZE,
    /** The share of something that is in use now. */
    PERCENTAGE,
    /** The highest level while started, and at least the level at the last reset. */
    HIGHWATERMARK,
    /** The lowest level while started. */
    LOWWATERMARK,
    /** The number of events while started. */
    COUNTER,
    /** The sum of the sizes of events while started. */
    AGGREGATE,
    /** The nanoseconds spent on something while started. */
    TIMER,
    /** None of the others. */
    GENERIC
  }

  private final Counter counter;

  PerformanceVariable(int index, Counter counter) {
    super(
        index,
        counter,
        counter == Counter.COMM_LAST_ALGORITHM
            ? new ToolEnumeration("algorithm", Tuning.algorithmNames())
            : null);
    this.counter = counter;
  }

  /** How its value behaves. */
  public Kind getKind() {
    return Kind.valueOf(counter.kind().name());
  }

  /** Whether it is always active, and so cannot be started or stopped. */
  public boolean isContinuous() {
    return counter.kind() == Counter.Kind.STATE || counter.kind() == Counter.Kind.LEVEL;
  }

  /** Whether it cannot be written or reset. */
  public boolean isReadOnly() {
    return isContinuous();
  }

  /** Whether {@link PerformanceHandle#readReset} works. */
  public boolean isAtomic() {
    return !isReadOnly();
  }

  @Override
  public Datatype getDatatype() {
    return getEnumeration() == null ? MPI.LONG : MPI.INT;
  }

  Counter counter() {
    return counter;
  }
}
