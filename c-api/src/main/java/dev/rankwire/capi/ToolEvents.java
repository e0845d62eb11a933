package dev.rankwire.capi;

import static dev.rankwire.capi.Abi.MPI_T_CB_REQUIRE_MPI_RESTRICTED;
import static dev.rankwire.capi.Abi.MPI_T_CB_REQUIRE_NONE;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.Arrays;
import java.util.Objects;
import mpi.EventHandle;
import mpi.Tool;
import mpi.ToolEvent;

/** The tool interface's events, and the C callbacks that get them. */
final class ToolEvents {
  static final Handles<Registration> REGISTRATIONS =
      new Handles<>("event registration", ErrorClass.T_INVALID_HANDLE, 0);
  static final Handles<Instance> INSTANCES = new Handles<>("event", ErrorClass.T_INVALID_HANDLE, 0);

  /** An event, which has a handle while its callback runs. */
  static final class Instance {
    final long timestamp;
    final long[] elements;

    Instance(long timestamp, long[] elements) {
      this.timestamp = timestamp;
      this.elements = elements;
    }

    void copy(int first, int count, long buffer) {
      CMemory.checkNotNull(buffer, "buffer");
      if (first < 0 || first > elements.length - count) {
        throw new MpiFailure(ErrorClass.T_INVALID_INDEX, "the event has no element " + first);
      }
      for (int i = 0; i < count; i++) {
        CMemory.putLong(buffer + (long) Long.BYTES * i, elements[first + i]);
      }
    }
  }

  static final class Registration {
    private final EventHandle events;

    /** That of the latest callback, which the handler of dropped events gets too. */
    private volatile long userData;

    Registration(EventHandle events) {
      this.events = events;
    }

    void register(EventHandle.Safety safety, long function, long data) {
      userData = data;
      events.registerCallback(
          safety,
          function == 0
              ? null
              : (timestamp, elements) -> {
                int instance = INSTANCES.add(new Instance(timestamp, elements));
                Callback.call(function, instance, handle(), MPI_T_CB_REQUIRE_MPI_RESTRICTED, data);
                INSTANCES.release(instance);
              });
    }

    void onDropped(long function) {
      events.setDroppedHandler(
          function == 0
              ? null
              : count ->
                  Callback.call(
                      function, count, handle(), 0, MPI_T_CB_REQUIRE_MPI_RESTRICTED, userData));
    }

    void free(long function, long data) {
      events.free();
      if (function != 0) {
        Callback.call(function, handle(), MPI_T_CB_REQUIRE_NONE, data);
      }
      REGISTRATIONS.release(handle());
    }

    private int handle() {
      return REGISTRATIONS.handleOf(this);
    }
  }

  private ToolEvents() {}

  static Tool source(int index) {
    Tool tool = Tools.tool();
    if (index != 0) {
      throw new MpiFailure(ErrorClass.T_INVALID_INDEX, "the only source of events has index 0");
    }
    return tool;
  }

  static EventHandle.Safety safety(int level) {
    return Arrays.stream(EventHandle.Safety.values())
        .filter(safety -> Tools.numbered(safety, MPI_T_CB_REQUIRE_NONE) == level)
        .findFirst()
        .orElseThrow(() -> new MpiFailure(ErrorClass.T_INVALID, level + " is no level of safety"));
  }

  /** Fills as much of the arrays as the count says there is, and makes that the full number. */
  static void describeElements(ToolEvent event, long datatypes, long displacements, long count) {
    if (count == 0) {
      return;
    }
    int elements = Objects.requireNonNull(event.getEnumeration()).getItems().size();
    for (int i = 0; i < Math.min(elements, CMemory.getInt(count)); i++) {
      if (datatypes != 0) {
        CMemory.putInt(datatypes + (long) Integer.BYTES * i, Tools.datatypeOf(event));
      }
      if (displacements != 0) {
        CMemory.putLong(displacements + (long) Long.BYTES * i, (long) Long.BYTES * i);
      }
    }
    CMemory.putInt(count, elements);
  }
}
