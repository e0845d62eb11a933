package dev.rankwire.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.agent.Supervisor;
import dev.rankwire.agent.output.Console;
import dev.rankwire.agent.process.Children;
import dev.rankwire.agent.process.Descriptor;
import dev.rankwire.agent.process.Signal;
import dev.rankwire.crds.MpiJobSpec.Launch;
import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.pmi.protocol.AttemptId;
import dev.rankwire.pmi.protocol.Credential;
import dev.rankwire.pmi.protocol.Failure;
import dev.rankwire.pmi.protocol.JobShape;
import dev.rankwire.pmi.server.AttemptSpec;
import dev.rankwire.pmi.server.PmiServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Plays the operator for one job: it hosts the PMI server, and starts attempt after attempt. */
final class LocalJob {
  /** What {@code timeout} exits with. */
  private static final int DEADLINE_STATUS = 124;

  private record Ending(int status, String line) {}

  private final JobDescription job;
  private final String uid = UUID.randomUUID().toString();
  private final Map<AttemptId, AttemptSpec> live = new ConcurrentHashMap<>();
  private final EventLoop loop = new EventLoop();
  private final Supervisor supervisor;
  private final Retries retries;
  private final PmiServer server;
  private final @Nullable PodFolders folders;
  private @Nullable LocalAttempt attempt;
  private @Nullable Ending ending;

  LocalJob(JobDescription job) throws IOException {
    this.job = job;
    supervisor = new Supervisor(loop, new Console(job.podCount() == 1), new Children());
    retries = new Retries(job.lifecycle());
    server =
        PmiServer.start(
            new InetSocketAddress(InetAddress.ofLiteral(AgentCommands.LOOPBACK), 0),
            id -> Optional.ofNullable(live.get(id)),
            (_, _) -> {});
    folders = job.launch() == Launch.Mpirun ? PodFolders.create() : null;
  }

  /** Returns the job's exit status. */
  int run() throws InterruptedException {
    supervisor.handleSignals(
        signal -> stop(signal, new Ending(signal.exitStatus(), signal.asCause())), this::forward);
    supervisor.handleLostOutput(loss -> stop(Signal.TERM, new Ending(loss.status(), loss.cause())));
    Duration limit = job.lifecycle().activeDeadline();
    if (limit != null) {
      String line = "stopped by activeDeadlineSeconds, which is " + limit.toSeconds();
      loop.after(limit, () -> stop(Signal.TERM, new Ending(DEADLINE_STATUS, line)));
    }
    start(1);
    loop.run();
    supervisor.sweep(false);
    removeFolders();
    if (ending != null) {
      supervisor.console().say(ending.line());
    }
    return supervisor.flush(ending == null ? 0 : ending.status());
  }

  private void removeFolders() {
    try {
      if (folders != null) {
        folders.remove();
      }
    } catch (IOException e) {
      supervisor.console().say("cannot remove the pods' folders: " + e);
    }
  }

  private void start(int number) {
    AttemptId id = new AttemptId(uid, number);
    Credential credential = Credential.generate();
    live.put(
        id,
        new AttemptSpec(
            new JobShape(job.podCount(), Math.max(1, job.roleOf(0).ranksPerPod())), credential));
    String credentialFile = Descriptor.memoryFile("credential", credential.text().getBytes(UTF_8));
    attempt = new LocalAttempt(loop, supervisor, failure -> ended(id, failure));
    attempt.start(id, new AgentCommands(job, server.port(), credentialFile, folders));
  }

  private void ended(AttemptId id, Optional<Failure> failure) {
    live.remove(id);
    server.forget(id);
    if (failure.isPresent() && ending == null) {
      String line = failure.get().describe();
      if (retries.allowAnotherAfter(failure.get())) {
        supervisor.console().say(line + "; starting the job again");
        start(id.attempt() + 1);
        return;
      }
      ending = new Ending(failure.get().status(), line);
    }
    loop.stop();
  }

  private void stop(Signal signal, Ending reason) {
    if (ending == null) {
      ending = reason;
    }
    forward(signal);
  }

  private void forward(Signal signal) {
    if (attempt != null) {
      attempt.signal(signal);
    }
  }
}
