package dev.rankwire.pmi.protocol;

import dev.rankwire.pmi.protocol.LinkMessage.BarrierIn;
import dev.rankwire.pmi.protocol.LinkMessage.BarrierOut;
import dev.rankwire.pmi.protocol.LinkMessage.Get;
import dev.rankwire.pmi.protocol.LinkMessage.Put;
import dev.rankwire.pmi.protocol.LinkMessage.Value;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * One attempt's keys and numbered barriers. Every message may be repeated, so an empty key space
 * becomes whole again when each pod replays its keys and then its latest {@link BarrierIn}. Until
 * all have, no barrier is complete here and no key is called absent. Not safe for several threads.
 */
public final class KeySpace {
  /** The most that one attempt may store, counting {@link #ENTRY_BYTES} more for each key. */
  public static final long MAX_BYTES = 64L * 1024 * 1024;

  public static final int ENTRY_BYTES = 128;
  private static final int NOT_HEARD_FROM = -1;

  /** Where answers go. A message for a pod that is not connected is dropped. */
  @FunctionalInterface
  public interface Outbox {
    void send(int pod, LinkMessage message);
  }

  private final Outbox outbox;
  private final Map<String, Put> entries = new HashMap<>();
  private final int[] entered;
  private int completed = NOT_HEARD_FROM;
  private int podsAtCompleted;
  private long bytes;

  public KeySpace(int pods, Outbox outbox) {
    this.outbox = outbox;
    entered = new int[pods];
    Arrays.fill(entered, NOT_HEARD_FROM);
    podsAtCompleted = pods;
  }

  /** Throws {@link ProtocolException} if the message is not about keys, or breaks a rule. */
  public void accept(int pod, LinkMessage message) {
    switch (message) {
      case Put put -> put(put);
      case BarrierIn(int barrier) -> enter(pod, barrier);
      case Get get -> outbox.send(pod, get(get));
      default -> throw ProtocolException.unexpected(message);
    }
  }

  /** Roughly the memory that the keys take. */
  public long bytes() {
    return bytes;
  }

  private void put(Put put) {
    if (put.key().length() > PmiWire.MAX_KEY_LENGTH
        || put.value().length() > PmiWire.MAX_VALUE_LENGTH) {
      throw new ProtocolException("a key or its value is too long");
    }
    Put old = entries.get(put.key());
    if (old != null && old.barrier() > put.barrier()) {
      return; // A replay must not bring back a value that another pod has since replaced.
    }
    long growth = sizeOf(put) - (old == null ? 0 : sizeOf(old));
    if (bytes + growth > MAX_BYTES) {
      throw new ProtocolException("the job's keys exceed " + (MAX_BYTES >> 20) + " MiB");
    }
    bytes += growth;
    entries.put(put.key(), put);
  }

  private void enter(int pod, int barrier) {
    if (barrier < 0) {
      throw new ProtocolException("there is no barrier " + barrier);
    }
    if (barrier <= completed) {
      outbox.send(pod, new BarrierOut(completed));
      return;
    }
    boolean wasBehind = entered[pod] == completed;
    entered[pod] = Math.max(entered[pod], barrier);
    if (wasBehind && --podsAtCompleted == 0) {
      complete();
    }
  }

  private void complete() {
    completed = Integer.MAX_VALUE;
    for (int barrier : entered) {
      completed = Math.min(completed, barrier);
    }
    for (int pod = 0; pod < entered.length; pod++) {
      podsAtCompleted += entered[pod] == completed ? 1 : 0;
      outbox.send(pod, new BarrierOut(completed));
    }
  }

  private Value get(Get get) {
    if (get.barrier() < 0 || get.barrier() > completed) {
      throw new ProtocolException("barrier " + get.barrier() + " is not complete here");
    }
    Put entry = entries.get(get.key());
    return new Value(get.request(), entry == null ? null : entry.value());
  }

  private static long sizeOf(Put put) {
    return (long) ENTRY_BYTES + put.key().length() + put.value().length();
  }
}
