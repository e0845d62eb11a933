package dev.rankwire.agent.pmi;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.agent.link.Link;
import dev.rankwire.pmi.protocol.LinkMessage;
import dev.rankwire.pmi.protocol.LinkMessage.BarrierIn;
import dev.rankwire.pmi.protocol.LinkMessage.BarrierOut;
import dev.rankwire.pmi.protocol.LinkMessage.Get;
import dev.rankwire.pmi.protocol.LinkMessage.Name;
import dev.rankwire.pmi.protocol.LinkMessage.NameOperation;
import dev.rankwire.pmi.protocol.LinkMessage.Put;
import dev.rankwire.pmi.protocol.LinkMessage.Value;
import dev.rankwire.pmi.protocol.ProtocolException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A pod's view of the job's keys and barriers. It writes to both replicas, the server and pod 0,
 * believes whichever first completes a barrier, and reads from the server while that is there and
 * up to date. So losing the server stops no rank, and a large job does not lean on one pod.
 */
public final class KeyClient {
  /** How long the server has to answer before pod 0 is asked too. */
  private static final Duration SERVER_TIMEOUT = Duration.ofSeconds(1);

  private static final int MAX_CACHED = 16 * 1024;

  /** One of the two key spaces, as seen from here. */
  public final class Replica {
    private @Nullable Link link;
    private int completed = -1;

    /** Replays all that this pod has said, since the replica may be new. */
    public void connect(Link opened) {
      link = opened;
      published.values().forEach(opened::send);
      opened.send(new BarrierIn(entered));
    }

    public void disconnect() {
      link = null;
      completed = -1;
      askAll();
    }

    /** Throws {@link ProtocolException} if the message is not about keys or barriers. */
    public void accept(LinkMessage message) {
      switch (message) {
        case BarrierOut(int barrier) -> {
          completed = Math.max(completed, barrier);
          passStartBarrier();
          release(barrier);
          askAll();
        }
        case Value(int request, String value) -> answer(request, value);
        default -> throw ProtocolException.unexpected(message);
      }
    }

    private void send(LinkMessage message) {
      if (link != null) {
        link.send(message);
      }
    }
  }

  private static final class Lookup {
    final Get get;
    final Consumer<Optional<String>> asker;
    final boolean leaderOnly;
    boolean sentToServer;
    boolean sentToLeader;

    Lookup(Get get, boolean leaderOnly, Consumer<Optional<String>> asker) {
      this.leaderOnly = leaderOnly;
      this.get = get;
      this.asker = asker;
    }
  }

  private final EventLoop loop;
  private final Replica server = new Replica();
  private final Replica leader = new Replica();
  private final Map<String, Put> published = new LinkedHashMap<>();
  private final Map<String, String> cache = new HashMap<>();
  private final Map<Integer, Lookup> lookups = new HashMap<>();
  private final Map<Integer, Consumer<Optional<String>>> nameRequests = new HashMap<>();
  private final List<Runnable> inBarrier = new ArrayList<>();
  private Runnable afterStartBarrier = () -> {};
  private int entered;
  private int completed;
  private int requests;

  public KeyClient(EventLoop loop) {
    this.loop = loop;
  }

  public Replica server() {
    return server;
  }

  public Replica leader() {
    return leader;
  }

  /**
   * Runs {@code action} once, when every pod has connected to the server. The server holds that
   * barrier until the operator lets the attempt start. Call this before connecting.
   */
  public void afterStartBarrier(Runnable action) {
    afterStartBarrier = action;
  }

  public void put(String key, String value) {
    Put put = new Put(key, value, completed);
    published.put(key, put);
    cache.remove(key);
    server.send(put);
    leader.send(put);
  }

  /** The answer waits until some replica has heard everything up to the last barrier. */
  public void get(String key, Consumer<Optional<String>> asker) {
    Put own = published.get(key);
    String known = own != null && own.barrier() == completed ? own.value() : cache.get(key);
    if (known != null) {
      asker.accept(Optional.of(known));
      return;
    }
    lookUp(key, false, asker);
  }

  /** For a key that was put with no barrier after it, which only pod 0 is certain to get. */
  public void getFromLeader(String key, Consumer<Optional<String>> asker) {
    lookUp(key, true, asker);
  }

  int publishedKeys() {
    return published.size();
  }

  /** Enters the next barrier for the whole pod. */
  void barrier(Runnable onComplete) {
    inBarrier.add(onComplete);
    BarrierIn message = new BarrierIn(++entered);
    server.send(message);
    leader.send(message);
  }

  /** {@code asker} hears the name's port, or nothing if the operation failed. */
  public void name(
      NameOperation operation, String name, String port, Consumer<Optional<String>> asker) {
    nameRequests.put(requests, asker);
    leader.send(new Name(requests++, operation, name, port));
  }

  /** Any completed barrier implies barrier 0, which is the start barrier. */
  private void passStartBarrier() {
    Runnable action = afterStartBarrier;
    afterStartBarrier = () -> {};
    action.run();
  }

  private void release(int barrier) {
    if (barrier > completed && barrier == entered) {
      completed = barrier;
      cache.clear(); // A key may have been given a new value.
      List<Runnable> waiting = List.copyOf(inBarrier);
      inBarrier.clear();
      waiting.forEach(Runnable::run);
    }
  }

  private void lookUp(String key, boolean leaderOnly, Consumer<Optional<String>> asker) {
    Lookup lookup = new Lookup(new Get(requests++, key, completed), leaderOnly, asker);
    lookups.put(lookup.get.request(), lookup);
    ask(lookup);
  }

  private void askAll() {
    lookups.values().forEach(this::ask);
  }

  private void ask(Lookup lookup) {
    boolean serverKnows = !lookup.leaderOnly && server.completed >= lookup.get.barrier();
    if (serverKnows && !lookup.sentToServer) {
      lookup.sentToServer = true;
      server.send(lookup.get);
      loop.after(SERVER_TIMEOUT, () -> giveUpOnServer(lookup));
    }
    lookup.sentToServer &= serverKnows;
    boolean leaderKnows = leader.completed >= lookup.get.barrier();
    if (!serverKnows && leaderKnows && !lookup.sentToLeader) {
      lookup.sentToLeader = true;
      leader.send(lookup.get);
    }
  }

  /** The server is trusted again when it next completes a barrier. */
  private void giveUpOnServer(Lookup lookup) {
    if (lookups.containsKey(lookup.get.request()) && leader.link != null) {
      server.completed = -1;
      askAll();
    }
  }

  private void answer(int request, @Nullable String value) {
    Lookup lookup = lookups.remove(request);
    if (lookup != null
        && value != null
        && lookup.get.barrier() == completed
        && cache.size() < MAX_CACHED) {
      cache.put(lookup.get.key(), value);
    }
    Consumer<Optional<String>> asker = lookup == null ? nameRequests.remove(request) : lookup.asker;
    if (asker != null) {
      asker.accept(Optional.ofNullable(value));
    }
  }
}
