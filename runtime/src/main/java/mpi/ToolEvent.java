package mpi;

import dev.rankwire.runtime.registry.Event;

/**
 * A kind of event of the {@link Tool} interface. Each instance has some numbers, its elements,
 * which {@link #getEnumeration} names.
 */
public final class ToolEvent extends ToolVariable {
  final Event event;

  private final Tool tool;

  ToolEvent(Tool tool, int index, Event event) {
    super(index, event, new ToolEnumeration(event.label(), event.elements()));
    this.tool = tool;
    this.event = event;
  }

  /** The type of every element. */
  @Override
  public Datatype getDatatype() {
    return MPI.LONG;
  }

  /** A handle that gets the events from now on. */
  public EventHandle allocHandle() throws MPIException {
    return tool.listen(this);
  }
}
