package mpi;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.registry.Meter;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One session's measurement of a {@link PerformanceVariable}. */
public final class PerformanceHandle implements Freeable {
  private final PerformanceSession session;
  private final PerformanceVariable variable;
  private final LongSupplier source;

  /** Null for a continuous variable, which is read straight from its source. */
  private final @Nullable Meter meter;

  PerformanceHandle(
      PerformanceSession session,
      PerformanceVariable variable,
      LongSupplier source,
      @Nullable Meter meter) {
    this.session = session;
    this.variable = variable;
    this.source = source;
    this.meter = meter;
  }

  /** The variable that this handle measures. */
  public PerformanceVariable getVariable() {
    return variable;
  }

  /** Measures from now on, on top of the present value. If it is started, nothing changes. */
  public void start() throws MPIException {
    session.change(this, meter(ErrorClass.T_PVAR_NO_STARTSTOP)::start);
  }

  /** Keeps the present value until the next start. If it is stopped, nothing changes. */
  public void stop() throws MPIException {
    meter(ErrorClass.T_PVAR_NO_STARTSTOP).stop();
  }

  /** The value, whether started or not. */
  public long read() throws MPIException {
    session.check(this);
    return meter == null ? source.getAsLong() : meter.read();
  }

  /** Goes back to 0, or for a high-water mark to the present level. It neither starts nor stops. */
  public void reset() throws MPIException {
    long _ = readReset();
  }

  /** Reads and resets as one step, so that no event falls between the two. */
  public long readReset() throws MPIException {
    return meter(ErrorClass.T_PVAR_NO_WRITE).reset();
  }

  /** Sets the handle's value, from which it continues to measure. */
  public void write(long value) throws MPIException {
    meter(ErrorClass.T_PVAR_NO_WRITE).write(value);
  }

  @Override
  public void free() throws MPIException {
    session.remove(this);
  }

  void withMeter(Consumer<Meter> action) {
    if (meter != null) {
      action.accept(meter);
    }
  }

  private Meter meter(ErrorClass otherwise) {
    session.check(this);
    if (meter == null) {
      throw Tool.error(otherwise, variable + " is continuous and read-only");
    }
    return meter;
  }
}
