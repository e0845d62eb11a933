package dev.rankwire.capi;

import static dev.rankwire.capi.Abi.MPI_CHAR;
import static dev.rankwire.capi.Abi.MPI_INT;
import static dev.rankwire.capi.Abi.MPI_T_BIND_MPI_COMM;
import static dev.rankwire.capi.Abi.MPI_T_BIND_MPI_WIN;
import static dev.rankwire.capi.Abi.MPI_T_BIND_NO_OBJECT;
import static dev.rankwire.capi.Abi.MPI_T_PVAR_ALL_HANDLES;
import static dev.rankwire.capi.Abi.MPI_T_PVAR_CLASS_STATE;
import static dev.rankwire.capi.Abi.MPI_T_SCOPE_CONSTANT;
import static dev.rankwire.capi.Abi.MPI_T_VERBOSITY_USER_BASIC;
import static dev.rankwire.capi.Abi.MPI_UNSIGNED_LONG_LONG;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.List;
import java.util.function.Consumer;
import mpi.ControlHandle;
import mpi.ControlVariable;
import mpi.Datatype;
import mpi.MPI;
import mpi.PerformanceHandle;
import mpi.PerformanceSession;
import mpi.PerformanceVariable;
import mpi.Tool;
import mpi.ToolEnumeration;
import mpi.ToolVariable;
import org.jspecify.annotations.Nullable;

/** The one {@link Tool} of a C process, its handles, and its variables' descriptions. */
final class Tools {
  static final Handles<ToolEnumeration> ENUMERATIONS =
      new Handles<>("enumeration", ErrorClass.T_INVALID_HANDLE, 0);
  static final Handles<ControlHandle> CONTROLS =
      new Handles<>("control variable", ErrorClass.T_INVALID_HANDLE, 0);
  static final Handles<PerformanceHandle> COUNTERS =
      new Handles<>("performance variable", ErrorClass.T_INVALID_HANDLE, 0);
  static final Handles<PerformanceSession> SESSIONS =
      new Handles<>("session", ErrorClass.T_INVALID_SESSION, 0);

  private static volatile @Nullable Tool tool;
  private static int opens;

  private Tools() {}

  static synchronized void open() {
    if (opens == 0) {
      tool = Tool.open();
    }
    opens++;
  }

  static synchronized void close() {
    Tool open = tool();
    if (--opens == 0) {
      tool = null;
      open.close();
    }
  }

  static Tool tool() {
    Tool open = tool;
    if (open == null) {
      throw new MpiFailure(ErrorClass.T_NOT_INITIALIZED, "MPI_T_init_thread has not been called");
    }
    return open;
  }

  static <T> T get(Handles<T> handles, long handle) {
    tool();
    return handles.get((int) handle);
  }

  static void forOneOrAll(long handle, Consumer<PerformanceHandle> forOne, Runnable forAll) {
    if (handle == MPI_T_PVAR_ALL_HANDLES) {
      forAll.run();
    } else {
      forOne.accept(get(COUNTERS, handle));
    }
  }

  static PerformanceVariable performanceVariable(String name, int variableClass) {
    PerformanceVariable variable = tool().getPerformanceVariable(name);
    if (classOf(variable) != variableClass) {
      throw new MpiFailure(ErrorClass.T_INVALID_NAME, name + " is of another class");
    }
    return variable;
  }

  static String item(ToolEnumeration enumeration, int index) {
    if (index < 0 || index >= enumeration.getItems().size()) {
      throw new MpiFailure(ErrorClass.T_INVALID_INDEX, enumeration + " has no item " + index);
    }
    return enumeration.getItem(index);
  }

  static int[] indices(List<? extends ToolVariable> variables) {
    return variables.stream().mapToInt(ToolVariable::getIndex).toArray();
  }

  static void describe(
      ToolVariable variable,
      long name,
      long nameLength,
      long enumeration,
      long description,
      long descriptionLength) {
    putText(name, nameLength, variable.getName());
    putText(description, descriptionLength, variable.getDescription());
    if (enumeration != 0) {
      CMemory.putLong(enumeration, ENUMERATIONS.add(variable.getEnumeration()));
    }
  }

  /** The length counts the NUL. With no buffer, or one of no length, it is that of all the text. */
  static void putText(long buffer, long placeOfLength, String text) {
    if (placeOfLength != 0) {
      int capacity = buffer == 0 ? 0 : CMemory.getInt(placeOfLength);
      int needed = CStrings.putIfRoom(buffer, text, capacity);
      CMemory.putInt(placeOfLength, capacity > 0 ? Math.min(capacity, needed) : needed);
    }
  }

  static int datatypeOf(ToolVariable variable) {
    Datatype type = variable.getDatatype();
    return type == MPI.LONG ? MPI_UNSIGNED_LONG_LONG : type == MPI.CHAR ? MPI_CHAR : MPI_INT;
  }

  static int bindingOf(ToolVariable variable) {
    return switch (variable.getBinding()) {
      case NO_OBJECT -> MPI_T_BIND_NO_OBJECT;
      case COMMUNICATOR -> MPI_T_BIND_MPI_COMM;
      case WINDOW -> MPI_T_BIND_MPI_WIN;
    };
  }

  static int verbosityOf(ToolVariable variable) {
    return numbered(variable.getVerbosity(), MPI_T_VERBOSITY_USER_BASIC);
  }

  static int scopeOf(ControlVariable variable) {
    return numbered(variable.getScope(), MPI_T_SCOPE_CONSTANT);
  }

  static int classOf(PerformanceVariable variable) {
    return numbered(variable.getKind(), MPI_T_PVAR_CLASS_STATE);
  }

  /** Java's enumerations and the ABI's both have the standard's order. */
  @SuppressWarnings("EnumOrdinal")
  static int numbered(Enum<?> item, int first) {
    return first + item.ordinal();
  }
}
