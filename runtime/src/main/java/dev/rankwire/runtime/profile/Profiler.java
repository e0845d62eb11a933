package dev.rankwire.runtime.profile;

import dev.rankwire.pmi.protocol.RankProfile;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.Communicator;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** The Java agent, and what its probes call. */
public final class Profiler {
  private static final Recording RECORDING = new Recording();

  /** A JVM has one agent, which it loads at its start or later, and never unloads. */
  private static final CompletableFuture<Instrumentation> AT_START = new CompletableFuture<>();

  private static final CompletableFuture<Instrumentation> LATER = new CompletableFuture<>();

  private Profiler() {}

  /** {@code destination} is a value of {@link RankProfile#VARIABLE}. */
  public static void premain(String destination, Instrumentation instrumentation) {
    AT_START.complete(instrumentation);
    Report report = new Report(RECORDING, destination);
    RECORDING.onFinalize(report);
    // For a rank that is told to stop, or that returns from main without Finalize.
    Runtime.getRuntime().addShutdownHook(new Thread(report, "rankwire-profile"));
    instrumentation.addTransformer(new Probes());
  }

  public static void agentmain(String options, Instrumentation instrumentation) {
    LATER.complete(instrumentation);
  }

  /** A rank that has been profiled from its start gives all that it has, at once. */
  static synchronized RankProfile measure(Period period, Thread initializer)
      throws IOException, InterruptedException {
    return AT_START.isDone()
        ? Objects.requireNonNull(Report.profileOf(RECORDING))
        : new TemporaryProbes(attach(), RECORDING, initializer).measure(period);
  }

  private static Instrumentation attach() throws IOException {
    String jar = System.getProperty("java.home") + "/lib/profiler.jar";
    String said = !LATER.isDone() ? DiagnosticCommands.run("jvmtiAgentLoad", '"' + jar + '"') : "";
    if (!LATER.isDone()) {
      throw new IOException("its JVM did not load " + jar + ": " + said);
    }
    return LATER.join();
  }

  public static void enter(String call) {
    RECORDING.enter(call);
  }

  public static void exit() {
    RECORDING.exit();
  }

  public static void sent(Region data, Communicator communicator, int destination) {
    RECORDING.sent(communicator.peerOf(destination), data.size());
  }
}
