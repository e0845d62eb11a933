package mpi;

import dev.rankwire.runtime.collective.Tuning;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.messaging.progress.Progress;
import dev.rankwire.runtime.registry.Setting;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes a {@link ControlVariable}. A write that fails changes nothing.
 *
 * <p>Writing a handle that is bound to a communicator is one of that communicator's collectives: it
 * fails on every rank, with {@link MPI#ERR_NOT_SAME}, unless all give the same value.
 */
public final class ControlHandle implements Freeable {
  private final Tool tool;
  private final ControlVariable variable;
  private final @Nullable Comm comm;
  private volatile boolean freed;

  ControlHandle(Tool tool, ControlVariable variable, @Nullable Comm comm) {
    this.tool = tool;
    this.variable = variable;
    this.comm = comm;
  }

  /** The variable that this handle reads and writes. */
  public ControlVariable getVariable() {
    return variable;
  }

  /** The value of any variable, as its environment variable would have it. */
  public String readString() throws MPIException {
    checkUsable();
    return comm == null
        ? tool.registry().format(variable.setting())
        : tune(comm, Tuning::algorithms);
  }

  /** A number, or the value of an enumeration's item. */
  public long readLong() throws MPIException {
    ToolEnumeration items = variable.getEnumeration();
    if (items != null) {
      return items.getValue(readString());
    }
    checkType(MPI.LONG, "a number");
    return Long.parseLong(readString());
  }

  /** The value of a variable of type {@link MPI#BOOLEAN}. */
  public boolean readBoolean() throws MPIException {
    checkType(MPI.BOOLEAN, "true or false");
    return Boolean.parseBoolean(readString());
  }

  /**
   * Writes any variable, in the syntax of its environment variable: {@code "64KiB"}, say. An empty
   * string means the default.
   */
  public void write(String value) throws MPIException {
    checkUsable();
    if (value == null) {
      throw Tool.error(ErrorClass.T_INVALID, "the value for " + variable + " is null");
    } else if (comm == null) {
      writeSetting(value.strip());
    } else {
      String _ =
          tune(
              comm,
              tuning -> {
                tuning.force(value.strip());
                return value;
              });
    }
  }

  /** Writes a number, or the value of an enumeration's item. */
  public void write(long value) throws MPIException {
    ToolEnumeration items = variable.getEnumeration();
    if (items == null) {
      checkType(MPI.LONG, "a number");
    }
    write(items == null ? Long.toString(value) : items.getItem(value));
  }

  /** Writes a variable of type {@link MPI#BOOLEAN}. */
  public void write(boolean value) throws MPIException {
    checkType(MPI.BOOLEAN, "true or false");
    write(Boolean.toString(value));
  }

  @Override
  public void free() throws MPIException {
    checkUsable();
    freed = true;
  }

  private void writeSetting(String value) {
    try {
      if (variable.setting() == Setting.COLLECTIVE_ALGORITHMS) {
        Tuning.check(value);
      }
      if (!tool.registry().write(variable.setting(), value)) {
        throw Tool.error(
            ErrorClass.T_CVAR_SET_NEVER, variable + " can be written only before MPI.Init");
      }
    } catch (MpiFailure e) {
      throw errorOf(e);
    }
  }

  /** Not {@link Comm#call}, which would hand a failure to the communicator's error handler. */
  private static String tune(Comm comm, Function<Tuning, String> work) {
    Progress progress = Tool.usable(comm).enter();
    try {
      return work.apply(comm.membership().collectives().tuning());
    } catch (MpiFailure e) {
      throw errorOf(e);
    } finally {
      progress.exit();
    }
  }

  private static MPIException errorOf(MpiFailure failure) {
    ErrorClass kind = failure.errorClass();
    return Tool.error(
        kind == ErrorClass.ARG ? ErrorClass.T_INVALID : kind, String.valueOf(failure.getMessage()));
  }

  private void checkType(Datatype wanted, String words) {
    checkUsable();
    if (variable.getDatatype() != wanted) {
      throw Tool.error(
          ErrorClass.T_INVALID,
          "%s is not %s, but %s"
              .formatted(variable, words, variable.setting().syntax().expectation()));
    }
  }

  private void checkUsable() {
    tool.checkOpen();
    if (freed) {
      throw Tool.error(ErrorClass.T_INVALID_HANDLE, "the handle of " + variable + " was freed");
    }
  }
}
