package dev.rankwire.runtime.profile;

import dev.rankwire.pmi.protocol.ControlMessage;
import dev.rankwire.pmi.protocol.Inspection;
import dev.rankwire.runtime.rank.Rank;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;

/** Answers each {@link Inspection} on a thread of its own. Until one comes, nothing runs. */
public final class Inspector implements Consumer<ControlMessage> {
  private final Rank rank;
  private final Thread initializer = Thread.currentThread();

  private Inspector(Rank rank) {
    this.rank = rank;
  }

  /** From the thread that has initialized MPI. */
  public static void serve(Rank rank) {
    rank.bootstrap().listen(ControlMessage.Verb.INSPECT, new Inspector(rank));
  }

  @Override
  public void accept(ControlMessage message) {
    Inspection.parse(message.text())
        .ifPresent(
            request ->
                Thread.ofPlatform().daemon().name("rankwire-inspect").start(() -> answer(request)));
  }

  private void answer(Inspection request) {
    ReplyFile reply = new ReplyFile(Path.of(request.reply()));
    Period period = new Period(Duration.ofSeconds(request.seconds()), reply::isAwaited);
    try {
      switch (request.subject()) {
        case ACTIVITY -> reply.answer(new ActivitySampler(rank, initializer).measure(period));
        case THREADS -> reply.answer(DiagnosticCommands.run("threadPrint", "-l"));
        case FLIGHT_RECORDING -> FlightRecording.take(period, reply::answer);
        case PROFILE -> reply.answer(Profiler.measure(period, initializer).encode());
      }
    } catch (IOException | InterruptedException | RuntimeException | LinkageError e) {
      // A look inside must never end the job, whatever modules or folders its JVM lacks.
      reply.refuse("could not do that: " + e);
    }
  }
}
