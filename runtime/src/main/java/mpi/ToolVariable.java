package mpi;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.registry.Category;
import dev.rankwire.runtime.registry.Variable;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The description of a variable or event of the {@link Tool} interface. A name means the same in
 * every process, whatever its transports. An index may differ from release to release.
 */
public abstract sealed class ToolVariable permits ControlVariable, PerformanceVariable, ToolEvent {
  /** Whom a variable is meant for, and in how much detail. */
  public enum Verbosity {
    USER_BASIC,
    USER_DETAIL,
    USER_ALL,
    TUNER_BASIC,
    TUNER_DETAIL,
    TUNER_ALL,
    MPIDEV_BASIC,
    MPIDEV_DETAIL,
    MPIDEV_ALL
  }

  /** The kind of MPI object that a variable is bound to. It has one value for each such object. */
  public enum Binding {
    /** It has one value for the process. */
    NO_OBJECT,
    COMMUNICATOR,
    WINDOW
  }

  private final int index;
  private final Variable variable;
  private final @Nullable ToolEnumeration enumeration;

  ToolVariable(int index, Variable variable, @Nullable ToolEnumeration enumeration) {
    this.index = index;
    this.variable = variable;
    this.enumeration = enumeration;
  }

  /** Its place among the control variables, the performance variables or the events. */
  public final int getIndex() {
    return index;
  }

  /** Such as {@code eager_limit}. */
  public final String getName() {
    return variable.label();
  }

  /** What it means, in a sentence or two. */
  public final String getDescription() {
    return variable.description();
  }

  /** Whom it is meant for. */
  public final Verbosity getVerbosity() {
    return Verbosity.valueOf(variable.verbosity().name());
  }

  /** What a handle of it must be bound to. */
  public final Binding getBinding() {
    return switch (variable.category()) {
      case COMMUNICATOR -> Binding.COMMUNICATOR;
      case WINDOW -> Binding.WINDOW;
      default -> Binding.NO_OBJECT;
    };
  }

  /** The names of its values, or null if they have none. */
  public final @Nullable ToolEnumeration getEnumeration() {
    return enumeration;
  }

  /**
   * The type of its one value: {@link MPI#INT} for an enumeration's item, {@link MPI#LONG}, {@link
   * MPI#BOOLEAN}, or {@link MPI#CHAR} for a string.
   */
  public abstract Datatype getDatatype();

  @Override
  public final String toString() {
    return getName();
  }

  final Category category() {
    return variable.category();
  }

  final void checkBinding(Binding given) {
    if (given != getBinding()) {
      String wanted =
          getBinding() == Binding.NO_OBJECT
              ? "no object"
              : "a " + getBinding().name().toLowerCase(Locale.ROOT);
      throw Tool.error(ErrorClass.T_INVALID, getName() + " must be bound to " + wanted);
    }
  }
}
