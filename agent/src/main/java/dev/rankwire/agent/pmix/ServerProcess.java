package dev.rankwire.agent.pmix;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.agent.output.Console;
import dev.rankwire.agent.output.Tail;
import dev.rankwire.agent.process.BufferedInput;
import dev.rankwire.agent.process.Child;
import dev.rankwire.agent.process.Children;
import dev.rankwire.agent.process.Command;
import dev.rankwire.agent.process.Descriptor;
import dev.rankwire.agent.process.Exit;
import dev.rankwire.agent.process.RawText;
import dev.rankwire.agent.process.Signal;
import dev.rankwire.pmi.protocol.PmixCodec;
import dev.rankwire.pmi.protocol.PmixMessage;
import dev.rankwire.pmi.protocol.PmixNames;
import dev.rankwire.pmi.protocol.ProtocolException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** The running PMIx server of this pod, and the socket to it. */
final class ServerProcess {
  private static final Duration LAST_WORDS = Duration.ofMillis(200);

  /** Hears on the loop what the server does. */
  interface Listener {
    void received(PmixMessage message);

    void failed(int status, String cause);
  }

  private final EventLoop loop;
  private final Listener listener;
  private final Descriptor socket;
  private final Child child;
  private final Tail output;

  /** The loop must not wait for a server that is busy. */
  private final Executor writer =
      Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().name("to-pmix").factory());

  private boolean ended;

  /** Throws {@link dev.rankwire.agent.process.SpawnException} if the server cannot start. */
  ServerProcess(
      Command command, EventLoop loop, Children children, Console console, Listener listener) {
    this.loop = loop;
    this.listener = listener;
    Descriptor.Pair ends = Descriptor.socketPair();
    socket = ends.first();
    try {
      Consumer<Exit> onExit = exit -> loop.post(() -> exited(exit));
      child = children.spawn(command, ends.second(), onExit);
    } finally {
      ends.second().close();
    }
    output = console.relay(child, "");
    Thread.ofPlatform().daemon().name("from-pmix").start(this::listen);
  }

  /**
   * It gets none of the variables that an image sets for its own JVM or PMIx, but the one that the
   * JDK may need to find its libraries.
   */
  static Command commandOf(PmixNames names, int pods, Map<String, String> agentVariables) {
    String home = RawText.of(System.getProperty("java.home"));
    String own = home + "/lib/pmix";
    Map<String, String> variables = new HashMap<>();
    String libraries = agentVariables.get("LD_LIBRARY_PATH");
    if (libraries != null) {
      variables.put("LD_LIBRARY_PATH", libraries);
    }
    // Without it, the library crashes for a user who has no account.
    variables.put("HOME", names.folder());
    variables.put(PmixNames.JOB_VARIABLE, names.job());
    variables.put("LC_ALL", "C.UTF-8");
    variables.put("PMIX_MCA_gds", PmixVariables.DATA_STORE);
    variables.put("PMIX_MCA_bfrops", PmixVariables.ENCODING);
    variables.put("PMIX_MCA_psec", PmixVariables.SECURITY);
    // Plain lists of nodes and ranks, which need no library for compression.
    variables.put("PMIX_MCA_preg", "raw");
    variables.put("PMIX_MCA_pcompress_base_silence_warning", "1");
    // It needs only the CPUs. Looking for devices would take longer than the rest of its start.
    variables.put("HWLOC_COMPONENTS", "-x86,-pci,-linux:io,-linux:pci");
    return new Command(
        List.of(
            home + "/bin/java",
            "@" + own + "/server.args",
            "-Djffi.boot.library.path=" + own,
            "-jar",
            own + "/server.jar",
            own,
            Integer.toString(pods),
            Integer.toString(names.pod()),
            names.host(),
            names.folder()),
        variables,
        "/");
  }

  void send(PmixMessage message) {
    byte[] bytes = PmixCodec.encode(message);
    writer.execute(
        () -> {
          var _ = socket.write(bytes, bytes.length); // If it has died, its exit says how.
        });
  }

  /** It has nothing to save, and its files are the agent's to remove. */
  void kill() {
    if (!ended) {
      ended = true;
      child.signal(Signal.KILL);
    }
  }

  private void listen() {
    BufferedInput input = new BufferedInput(socket, 16 * 1024);
    try {
      for (PmixMessage next = PmixCodec.read(input); next != null; next = PmixCodec.read(input)) {
        PmixMessage message = next;
        loop.postAndWait(() -> deliver(message));
      }
    } catch (ProtocolException e) {
      if (!input.hasEnded()) { // Or else it has died in the middle of a message.
        loop.post(() -> misbehaved(e));
      }
    }
  }

  private void deliver(PmixMessage message) {
    try {
      listener.received(message);
    } catch (ProtocolException e) {
      misbehaved(e);
    }
  }

  private void misbehaved(ProtocolException fault) {
    kill();
    listener.failed(1, "got a bad message from its PMIx server: " + fault.getMessage());
  }

  /** After a signal, the last lines are the JVM's, and say less than the signal does. */
  private void exited(Exit exit) {
    if (!ended) {
      ended = true;
      List<String> lines = output.finalText(LAST_WORDS).lines().toList();
      String words = exit.isBySignal() || lines.isEmpty() ? "" : ": " + lines.getLast();
      listener.failed(exit.status(), "lost its PMIx server, which " + exit.describe() + words);
    }
  }
}
