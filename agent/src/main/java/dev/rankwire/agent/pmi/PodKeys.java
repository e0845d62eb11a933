package dev.rankwire.agent.pmi;

import dev.rankwire.pmi.protocol.LinkMessage.NameOperation;
import dev.rankwire.pmi.protocol.PmiWire;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/**
 * What both versions of PMI offer a pod's ranks: keys, barriers, names and the pod's attributes.
 */
public final class PodKeys {
  private static final int MAX_KEYS_PER_RANK = 1024;

  private final GroupFacts group;
  private final JobServices job;
  private final KeyClient client;
  private final IntConsumer onWaiting;
  private final Map<String, String> attributes = new HashMap<>();
  private final Map<String, List<Consumer<Optional<String>>>> awaitedAttributes = new HashMap<>();
  private final List<Runnable> inBarrier = new ArrayList<>();
  private int barriers;
  private int excluded;

  /** {@code onWaiting} hears a barrier's number as soon as one rank of the pod waits in it. */
  public PodKeys(GroupFacts group, JobServices job, KeyClient client, IntConsumer onWaiting) {
    this.group = group;
    this.job = job;
    this.client = client;
    this.onWaiting = onWaiting;
  }

  public GroupFacts group() {
    return group;
  }

  public JobServices job() {
    return job;
  }

  /** Returns false if that would break a limit. */
  boolean put(String key, String value) {
    boolean allowed = fits(key, value, client.publishedKeys());
    if (allowed) {
      client.put(key, value);
    }
    return allowed;
  }

  void get(String key, Consumer<Optional<String>> asker) {
    String preset = group.presets().get(key);
    if (preset != null) {
      asker.accept(Optional.of(preset));
    } else if (key.length() > PmiWire.MAX_KEY_LENGTH) {
      asker.accept(Optional.empty());
    } else {
      client.get(key, asker);
    }
  }

  void enterBarrier(Runnable onComplete) {
    if (inBarrier.isEmpty()) {
      onWaiting.accept(++barriers);
    }
    inBarrier.add(onComplete);
    enterIfAllArrived();
  }

  /** For PMIx, whose server has seen all of the pod's ranks arrive. */
  public void enterBarrierAsPod(Runnable onComplete) {
    client.barrier(onComplete);
  }

  /** A rank waits for the others in something that counts as its barrier of this number. */
  void noteWaitingIn(int barrier) {
    if (barrier > barriers) {
      barriers = barrier;
      onWaiting.accept(barrier);
    }
  }

  /** From now on, barriers wait for one rank less. */
  void excludeOneRank() {
    excluded++;
    enterIfAllArrived();
  }

  /** A pod with no rank left enters each barrier as soon as the one before is over. */
  private void enterIfAllArrived() {
    if (inBarrier.size() + excluded == group.ranksHere()) {
      List<Runnable> all = List.copyOf(inBarrier);
      inBarrier.clear();
      client.barrier(all.isEmpty() ? this::enterIfAllArrived : () -> all.forEach(Runnable::run));
    }
  }

  void serviceName(
      NameOperation operation, String service, String port, Consumer<Optional<String>> asker) {
    if (service.length() > PmiWire.MAX_VALUE_LENGTH || port.length() > PmiWire.MAX_VALUE_LENGTH) {
      asker.accept(Optional.empty());
    } else {
      job.names().name(operation, service, port, asker);
    }
  }

  /** Returns false if that would break a limit. */
  boolean putAttribute(String key, String value) {
    boolean allowed = fits(key, value, attributes.size());
    if (allowed) {
      attributes.put(key, value);
      awaitedAttributes
          .getOrDefault(key, List.of())
          .forEach(asker -> asker.accept(Optional.of(value)));
      awaitedAttributes.remove(key);
    }
    return allowed;
  }

  void getAttribute(String key, boolean wait, Consumer<Optional<String>> asker) {
    if (wait && !attributes.containsKey(key)) {
      awaitedAttributes.computeIfAbsent(key, _ -> new ArrayList<>()).add(asker);
    } else {
      asker.accept(Optional.ofNullable(attributes.get(key)));
    }
  }

  private boolean fits(String key, String value, int present) {
    return key.length() <= PmiWire.MAX_KEY_LENGTH
        && value.length() <= PmiWire.MAX_VALUE_LENGTH
        && present / group.ranksHere() < MAX_KEYS_PER_RANK;
  }
}
