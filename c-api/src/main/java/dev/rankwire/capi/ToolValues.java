package dev.rankwire.capi;

import java.util.function.LongSupplier;
import mpi.ControlHandle;
import mpi.ControlVariable;
import mpi.MPI;
import mpi.PerformanceHandle;
import mpi.PerformanceSession;
import mpi.PerformanceVariable;
import mpi.ToolVariable;

/** Binds the tool interface's variables to objects, and moves their values to and from C. */
final class ToolValues {
  /** The bytes that a reader of a string must have room for. A longer one is cut. */
  private static final int STRING_BYTES = 2048;

  private ToolValues() {}

  static ControlHandle allocate(ControlVariable variable, long object) {
    return variable.getBinding() == ToolVariable.Binding.NO_OBJECT
        ? variable.allocHandle()
        : variable.allocHandle(Comms.HANDLES.get(handleAt(object)));
  }

  static PerformanceHandle allocate(
      PerformanceSession session, PerformanceVariable variable, long object) {
    return switch (variable.getBinding()) {
      case NO_OBJECT -> session.allocHandle(variable);
      case COMMUNICATOR -> session.allocHandle(variable, Comms.HANDLES.get(handleAt(object)));
      case WINDOW -> session.allocHandle(variable, Windows.HANDLES.get(handleAt(object)));
    };
  }

  static int countOf(ControlVariable variable) {
    return variable.getDatatype() == MPI.CHAR ? STRING_BYTES : 1;
  }

  static void read(ControlHandle handle, long buffer) {
    ControlVariable variable = handle.getVariable();
    if (variable.getDatatype() == MPI.CHAR) {
      CMemory.putString(buffer, handle.readString(), STRING_BYTES);
    } else if (variable.getDatatype() == MPI.BOOLEAN) {
      put(variable, buffer, () -> handle.readBoolean() ? 1 : 0);
    } else {
      put(variable, buffer, handle::readLong);
    }
  }

  static void write(ControlHandle handle, long buffer) {
    ControlVariable variable = handle.getVariable();
    if (variable.getDatatype() == MPI.CHAR) {
      handle.write(CMemory.getString(buffer));
    } else if (variable.getDatatype() == MPI.BOOLEAN) {
      handle.write(get(variable, buffer) != 0);
    } else {
      handle.write(get(variable, buffer));
    }
  }

  static void put(ToolVariable variable, long buffer, LongSupplier value) {
    CMemory.checkNotNull(buffer, "buf");
    if (variable.getDatatype() == MPI.LONG) {
      CMemory.putLong(buffer, value.getAsLong());
    } else {
      CMemory.putInt(buffer, value.getAsLong());
    }
  }

  static long get(ToolVariable variable, long buffer) {
    CMemory.checkNotNull(buffer, "buf");
    return variable.getDatatype() == MPI.LONG ? CMemory.getLong(buffer) : CMemory.getInt(buffer);
  }

  private static int handleAt(long object) {
    return CMemory.getInt(CMemory.checkNotNull(object, "obj_handle"));
  }
}
