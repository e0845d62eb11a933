package dev.rankwire.runtime.profile;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.Communicator;
import java.lang.instrument.Instrumentation;

/** The Java agent, and what its probes call. */
public final class Profiler {
  private static final Recording RECORDING = new Recording();

  private Profiler() {}

  /** {@code destination} is a value of {@link RankProfile#VARIABLE}. */
  public static void premain(String destination, Instrumentation instrumentation) {
    Report report = new Report(RECORDING, destination);
    RECORDING.onFinalize(report);
    // For a rank that is told to stop, or that returns from main without Finalize.
    Runtime.getRuntime().addShutdownHook(new Thread(report, "rankwire-profile"));
    instrumentation.addTransformer(new Probes());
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
