package mpi;

import dev.rankwire.runtime.registry.Setting;
import dev.rankwire.runtime.registry.Syntax;
import dev.rankwire.runtime.registry.ToolSetting;
import org.jspecify.annotations.Nullable;

/** A setting of the runtime, which a {@link ControlHandle} reads and writes. */
public final class ControlVariable extends ToolVariable {
  /** Which processes must take part in a change. */
  public enum Scope {
    /** It never changes. */
    CONSTANT,
    /** It may change, but cannot be written. */
    READONLY,
    /** A process may write it alone. */
    LOCAL,
    /** A group of processes must write it, with values that fit together. */
    GROUP,
    /** A group of processes must write one value: the ranks of the bound communicator. */
    GROUP_EQ,
    /** All processes must write it, with values that fit together. */
    ALL,
    /** All processes must write one value. */
    ALL_EQ
  }

  private final Tool tool;
  private final ToolSetting control;

  ControlVariable(Tool tool, int index, ToolSetting control) {
    super(index, control, enumerationOf(control));
    this.tool = tool;
    this.control = control;
  }

  /** Which processes must take part in a change. */
  public Scope getScope() {
    return switch (control.change()) {
      case ANY_TIME -> Scope.LOCAL;
      case BEFORE_INIT -> isAboutPeers() ? Scope.ALL : Scope.LOCAL;
      case BEFORE_INIT_ALIKE -> Scope.ALL_EQ;
      case COLLECTIVELY -> Scope.GROUP_EQ;
    };
  }

  /** Whether it can still be written once {@link MPI#Init} has been called. */
  public boolean isWritableAfterInit() {
    return control.change() == Setting.Change.ANY_TIME || control.isBound();
  }

  @Override
  public Datatype getDatatype() {
    return switch (setting().syntax().kind()) {
      case NUMBER, BYTES -> MPI.LONG;
      case FLAG -> MPI.BOOLEAN;
      case ONE_OF -> MPI.INT;
      case TEXT, LIST_OF -> MPI.CHAR;
    };
  }

  /** A handle of a variable that is bound to no object. */
  public ControlHandle allocHandle() throws MPIException {
    tool.checkOpen();
    checkBinding(Binding.NO_OBJECT);
    return new ControlHandle(tool, this, null);
  }

  /** A handle of one communicator's value. */
  public ControlHandle allocHandle(Comm comm) throws MPIException {
    tool.checkOpen();
    checkBinding(Binding.COMMUNICATOR);
    return new ControlHandle(tool, this, Tool.usable(comm));
  }

  Setting setting() {
    return control.setting();
  }

  /** Ranks that choose different transports or fabrics cannot reach each other. */
  private boolean isAboutPeers() {
    return switch (category()) {
      case TRANSPORTS, TCP, VERBS -> true;
      default -> false;
    };
  }

  private static @Nullable ToolEnumeration enumerationOf(ToolSetting control) {
    Syntax syntax = control.setting().syntax();
    return syntax.kind() == Syntax.Kind.ONE_OF
        ? new ToolEnumeration(control.label(), syntax.choices())
        : null;
  }
}
