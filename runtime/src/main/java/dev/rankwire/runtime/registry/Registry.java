package dev.rankwire.runtime.registry;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;

/**
 * One rank's values for every {@link Setting} and {@link Counter}. It may exist before the rank and
 * outlive it. Any thread may read it, and write a setting.
 */
@SuppressWarnings("EnumOrdinal") // A plain array, since some settings are read at each use.
public final class Registry {
  private final Object[] values = new Object[Setting.values().length];
  private final CounterValues counters = new CounterValues();
  private final EventListeners events = new EventListeners();
  private final Timing timing = new Timing();
  private final HighWatermarks highWatermarks = new HighWatermarks(this, counters);
  private final Map<String, String> environment;
  private final Map<String, String> written = new ConcurrentHashMap<>();
  private final Map<Counter, LongSupplier> gauges = new ConcurrentHashMap<>();
  private final Map<Setting, Runnable> listeners = new EnumMap<>(Setting.class);
  private boolean sealed;

  /**
   * Reads the settings. A variable that is empty counts as unset.
   *
   * @throws MpiFailure naming the first variable whose value is not accepted
   */
  public Registry(Map<String, String> environment) {
    this.environment = environment;
    for (Setting setting : Setting.values()) {
      values[setting.ordinal()] = parse(setting, setting.variable(), variable(setting.variable()));
    }
  }

  /** Whether the environment or a tool gives the setting a value. */
  public boolean isSet(Setting setting) {
    return !variable(setting.variable()).isEmpty();
  }

  /** A variable that the launcher sets and that is not a setting; empty if absent. */
  public String variable(String name) {
    return written.getOrDefault(name, environment.getOrDefault(name, "")).strip();
  }

  public long number(Setting setting) {
    return (Long) values[setting.ordinal()];
  }

  public boolean flag(Setting setting) {
    return (Boolean) values[setting.ordinal()];
  }

  /** Free text, or a choice spelt as the setting declares it. */
  public String text(Setting setting) {
    return (String) values[setting.ordinal()];
  }

  /** Whether a list setting has {@code choice}. */
  public boolean lists(Setting setting, String choice) {
    return ((List<?>) values[setting.ordinal()]).contains(choice);
  }

  /** The value of any setting, in a form that {@link #write} accepts. */
  public synchronized String format(Setting setting) {
    Object value = values[setting.ordinal()];
    return value instanceof List<?> list
        ? String.join(",", list.stream().map(String::valueOf).toList())
        : value.toString();
  }

  /**
   * Sets a value as the environment would. Empty text means the default.
   *
   * @return false, with nothing changed, if the rank has started and so it is too late
   * @throws MpiFailure if the text is not accepted
   */
  public synchronized boolean write(Setting setting, String text) {
    if (sealed && setting.change() != Setting.Change.ANY_TIME) {
      return false;
    }
    values[setting.ordinal()] = parse(setting, setting.label(), text.strip());
    written.put(setting.variable(), text);
    Runnable listener = listeners.get(setting);
    if (listener != null) {
      listener.run();
    }
    return true;
  }

  /**
   * Sets the setting's one listener, for code that keeps a copy of it. It runs on the thread that
   * writes.
   */
  public synchronized void onChange(Setting setting, Runnable listener) {
    listeners.put(setting, listener);
  }

  /** Marks the rank's start, from which on most settings cannot be written. */
  public synchronized void seal() {
    sealed = true;
  }

  /** Not atomic: each counter has one writer at a time. */
  public void add(Counter counter, long amount) {
    counters.add(counter, amount);
  }

  /** Notes a new value of the level that {@code peak} watches. */
  public void raise(Counter peak, long level) {
    if (level > counters.count(peak)) {
      counters.set(peak, level);
    }
  }

  /** Has a level looked up whenever it is read, by any thread, so that it costs no store. */
  public void gauge(Counter level, LongSupplier value) {
    gauges.put(level, value);
  }

  /** The value of any counter of the rank but a peak, for which see {@link #highWatermarks}. */
  public long count(Counter counter) {
    LongSupplier gauge = gauges.get(counter);
    long total = gauge == null ? counters.count(counter) : gauge.getAsLong();
    for (Counter part : counter.parts()) {
      total += count(part);
    }
    return total;
  }

  public EventListeners events() {
    return events;
  }

  public Timing timing() {
    return timing;
  }

  public HighWatermarks highWatermarks() {
    return highWatermarks;
  }

  private static Object parse(Setting setting, String name, String text) {
    Object value = setting.syntax().parse(text.isEmpty() ? setting.defaultValue() : text);
    if (value == null) {
      throw new MpiFailure(
          ErrorClass.ARG,
          name + " is \"" + text + "\", but must be " + setting.syntax().expectation());
    }
    return value;
  }
}
