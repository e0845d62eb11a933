package mpi;

import dev.rankwire.runtime.error.ErrorClass;
import java.util.List;

/** The names of a variable's values. They are the same in every process. */
public final class ToolEnumeration {
  private final String name;
  private final List<String> items;

  ToolEnumeration(String name, List<String> items) {
    this.name = name;
    this.items = List.copyOf(items);
  }

  /** The name of the enumeration itself. */
  public String getName() {
    return name;
  }

  /** The items' names. An item's value is its place in this list. */
  public List<String> getItems() {
    return items;
  }

  /** The name of the item with a value. */
  public String getItem(long value) throws MPIException {
    if (value < 0 || value >= items.size()) {
      throw Tool.error(ErrorClass.T_INVALID_ITEM, this + " has no item of value " + value);
    }
    return items.get((int) value);
  }

  /** The value of the item with a name. */
  public int getValue(String item) throws MPIException {
    if (item == null || !items.contains(item)) {
      throw Tool.error(ErrorClass.T_INVALID_ITEM, this + " has no item named " + item);
    }
    return items.indexOf(item);
  }

  @Override
  public String toString() {
    return name + " " + items;
  }
}
