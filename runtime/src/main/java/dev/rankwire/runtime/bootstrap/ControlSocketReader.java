package dev.rankwire.runtime.bootstrap;

import dev.rankwire.pmi.protocol.ControlMessage;
import dev.rankwire.pmi.protocol.ControlMessage.Verb;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads the agent's messages on the control socket, on a thread that the first listener starts. */
final class ControlSocketReader {
  private final InheritedSocket control;
  private final Map<Verb, Consumer<ControlMessage>> listeners = new EnumMap<>(Verb.class);

  /** Messages that came before their listener. There is at most one for each rank of the job. */
  private final List<ControlMessage> undelivered = new ArrayList<>();

  private @Nullable Thread reader;

  ControlSocketReader(InheritedSocket control) {
    this.control = control;
  }

  synchronized void listen(Verb verb, Consumer<ControlMessage> listener) {
    listeners.put(verb, listener);
    List<ControlMessage> earlier = List.copyOf(undelivered);
    undelivered.clear();
    earlier.forEach(this::deliver);
    if (reader == null) {
      reader = Thread.ofPlatform().daemon().name("rankwire-control").start(this::read);
      stopAtExit();
    }
  }

  /**
   * Ends the thread, since a JVM's exit waits 300 ms for one that is in a native call. The socket
   * stays usable, for a script may run another program on it.
   */
  void stop() {
    Thread running = takeReader();
    if (running != null && control.write(new ControlMessage(Verb.ECHO, 0, "").encode())) {
      join(running);
    }
  }

  /** Returns once the agent has closed the socket. */
  void awaitEnd() {
    stop();
    while (control.next() >= 0) {}
  }

  /**
   * For a rank that exits without Finalize. A shutdown hook may still need the reports of deaths.
   */
  private void stopAtExit() {
    try {
      Runtime.getRuntime()
          .addShutdownHook(
              new Thread(
                  () -> {
                    if (!hasListener(Verb.LOST)) {
                      stop();
                    }
                  }));
    } catch (IllegalStateException alreadyExiting) {
      // The exit only takes a little longer.
    }
  }

  private synchronized boolean hasListener(Verb verb) {
    return listeners.containsKey(verb);
  }

  private synchronized @Nullable Thread takeReader() {
    Thread running = reader;
    reader = null;
    return running;
  }

  private void read() {
    for (ControlMessage message = ControlMessage.read(control);
        message != null && message.verb() != Verb.ECHO;
        message = ControlMessage.read(control)) {
      deliver(message);
    }
  }

  private synchronized void deliver(ControlMessage message) {
    listeners.getOrDefault(message.verb(), undelivered::add).accept(message);
  }

  private static void join(Thread thread) {
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
