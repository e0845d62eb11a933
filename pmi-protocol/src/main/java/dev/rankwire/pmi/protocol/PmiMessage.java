package dev.rankwire.pmi.protocol;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A PMI request or reply, in either version: a command and its named fields, in order. */
public record PmiMessage(String command, Map<String, String> fields) {
  /** The field of {@code init} by which Rankwire's own runtime tells itself from other MPIs. */
  public static final String RUNTIME_FIELD = "rankwire";

  /** A key that only Rankwire's agent has: a name for the pod, the same in all its groups. */
  public static final String POD_KEY = "rankwire-pod";

  /** Another, in a spawned group: its {@link ProcessGroup#firstRank}. */
  public static final String FIRST_RANK_KEY = "rankwire-first-rank";

  public static PmiMessage of(String command) {
    return new PmiMessage(command, Map.of());
  }

  public PmiMessage with(String name, Object value) {
    Map<String, String> more = new LinkedHashMap<>(fields);
    more.put(name, value.toString());
    return new PmiMessage(command, Collections.unmodifiableMap(more));
  }

  public @Nullable String optional(String name) {
    return fields.get(name);
  }

  public String text(String name) {
    String value = fields.get(name);
    if (value == null) {
      throw new ProtocolException("the PMI command " + command + " lacks its field " + name);
    }
    return value;
  }

  public int number(String name) {
    try {
      return Integer.parseInt(text(name));
    } catch (NumberFormatException e) {
      throw new ProtocolException("the field " + name + " of " + command + " is not a number");
    }
  }

  /** Whether this reply reports success. Some servers leave the code out when it is zero. */
  public boolean succeeded() {
    return fields.getOrDefault("rc", "0").equals("0");
  }
}
