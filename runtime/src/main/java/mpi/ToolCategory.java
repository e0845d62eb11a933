package mpi;

import dev.rankwire.runtime.registry.Category;
import java.util.List;
import java.util.Locale;

/** A category of the {@link Tool} interface, which holds variables and other categories. */
public final class ToolCategory {
  private final Tool tool;
  private final int index;
  private final Category category;

  ToolCategory(Tool tool, int index, Category category) {
    this.tool = tool;
    this.index = index;
    this.category = category;
  }

  /** Its place in {@link Tool#getCategories}. */
  public int getIndex() {
    return index;
  }

  /** Such as {@code messaging}. */
  public String getName() {
    return category.name().toLowerCase(Locale.ROOT);
  }

  /** What it holds, in a sentence. */
  public String getDescription() {
    return category.description();
  }

  /** Its own control variables, without those of the categories inside it. */
  public List<ControlVariable> getControlVariables() throws MPIException {
    return own(tool.getControlVariables());
  }

  /** Its own performance variables, without those of the categories inside it. */
  public List<PerformanceVariable> getPerformanceVariables() throws MPIException {
    return own(tool.getPerformanceVariables());
  }

  /** Its own events, without those of the categories inside it. */
  public List<ToolEvent> getEvents() throws MPIException {
    return own(tool.getEvents());
  }

  /** The categories directly inside it. */
  public List<ToolCategory> getCategories() throws MPIException {
    return tool.getCategories().stream()
        .filter(other -> other.category.parent() == category)
        .toList();
  }

  @Override
  public String toString() {
    return getName();
  }

  private <T extends ToolVariable> List<T> own(List<T> all) {
    return all.stream().filter(variable -> variable.category() == category).toList();
  }
}
