package dev.rankwire.agent.mpiexec;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.agent.Supervisor;
import dev.rankwire.agent.TimeLimit;
import dev.rankwire.agent.inquiry.Answer;
import dev.rankwire.agent.mpirun.Host;
import dev.rankwire.agent.mpirun.Hosts;
import dev.rankwire.agent.mpirun.PodFolder;
import dev.rankwire.agent.output.Console;
import dev.rankwire.agent.output.LostOutput;
import dev.rankwire.agent.process.Child;
import dev.rankwire.agent.process.Children;
import dev.rankwire.agent.process.Command;
import dev.rankwire.agent.process.Descriptor;
import dev.rankwire.agent.process.RawText;
import dev.rankwire.agent.process.Signal;
import dev.rankwire.agent.ssh.Calls;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * {@code mpiexec} inside a job with {@code launch: Mpirun}. It has the stand-in for ssh start a
 * {@link PodAgentMain} in each pod, and those form an attempt of their own. So the ranks' streams
 * and status come back to the script, and their failure ends only this run.
 */
final class MultiPodMpiexec {
  /** At the time limit, for an agent that is itself stuck. A sound one ends within about 4 s. */
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(10);

  private final EventLoop loop = new EventLoop();
  private final PodFolder folder;
  private final List<Host> hosts;
  private final PodAgentArguments order;
  private final Supervisor supervisor;
  private final Map<Integer, Child> running = new HashMap<>();
  private final Set<Integer> started = new HashSet<>();
  private boolean stopping;
  private boolean timedOut;
  private int status;
  private @Nullable LostOutput lost;

  private MultiPodMpiexec(PodFolder folder, List<Host> hosts, PodAgentArguments order) {
    this.folder = folder;
    this.hosts = hosts;
    this.order = order;
    supervisor = new Supervisor(loop, new Console(hosts.size() == 1), new Children());
  }

  /** {@code line} is {@code words} parsed. Throws {@link UsageException}. */
  static int run(PodFolder folder, MpiexecLine line, List<String> words)
      throws IOException, InterruptedException {
    Hosts all = folder.readHosts();
    int pods = RankMapping.of(line, all.workers().size(), all.slotsEach()).shape().pods();
    Map<String, String> variables = new LinkedHashMap<>(RawText.environment());
    String here = variables.getOrDefault("PWD", ".");
    // What the script has not set belongs to this pod, such as its name or its GPUs.
    Map<String, String> ofPod = folder.readEnvironment();
    variables
        .entrySet()
        .removeIf(
            each ->
                each.getValue().equals(ofPod.get(each.getKey())) && !line.exports(each.getKey()));
    PodAgentArguments order =
        new PodAgentArguments(UUID.randomUUID().toString(), 0, "", here, variables, words);
    return new MultiPodMpiexec(folder, all.workers().subList(0, pods), order).run(line.timeLimit());
  }

  private int run(TimeLimit limit) throws InterruptedException {
    supervisor.handleSignals(this::terminate, this::forward);
    supervisor.handleLostOutput(this::stopFor);
    start(order);
    if (limit.isSet()) {
      limit.start(this::askRanks, lines -> loop.post(() -> stopAt(limit, lines)));
    }
    loop.run();
    return supervisor.flush(timedOut ? TimeLimit.STATUS : lost == null ? status : lost.status());
  }

  private void stopAt(TimeLimit limit, List<String> lines) {
    if (!stopping) {
      timedOut = true;
      lines.forEach(supervisor.console()::say);
      supervisor.console().say(limit.cause());
      // As on one machine, the ranks get a moment and not the pod's grace period.
      terminate(Signal.HUP);
      loop.after(STOP_TIMEOUT, () -> terminate(Signal.KILL));
    }
  }

  /** Runs in each pod what {@code rankwire why} runs there. */
  private List<Answer> askRanks() {
    List<Child> askers = new ArrayList<>();
    for (Host host : hosts) {
      Command command = javaOn(host, "inquire.args", List.of(order.run()));
      askers.add(supervisor.children().spawn(command, false, _ -> {}));
    }
    List<Answer> answers = new ArrayList<>();
    for (Child asker : askers) {
      ByteArrayOutputStream text = new ByteArrayOutputStream();
      byte[] bytes = new byte[4096];
      for (int count; (count = asker.output().read(bytes, 0, bytes.length)) > 0; ) {
        text.write(bytes, 0, count);
      }
      asker.output().close();
      asker.errors().close();
      answers.addAll(Answer.parseAll(text.toString(StandardCharsets.UTF_8)));
    }
    return answers;
  }

  private Command javaOn(Host host, String argumentFile, List<String> arguments) {
    String home = RawText.of(System.getProperty("java.home"));
    List<String> words =
        new ArrayList<>(
            List.of(
                RawText.of(folder.ssh().toString()),
                Calls.DIRECT_OPTION,
                host.name(),
                home + "/bin/java",
                "@" + home + "/lib/" + argumentFile));
    words.addAll(arguments);
    return new Command(words, RawText.environment(), null);
  }

  private void start(PodAgentArguments part) {
    List<String> words = new ArrayList<>(List.of(PodAgentMain.class.getName()));
    words.addAll(part.words());
    CompletableFuture<Integer> exit = new CompletableFuture<>();
    Child child =
        supervisor
            .children()
            .spawn(
                javaOn(hosts.get(part.part()), "small-jvm.args", words),
                part.part() == 0,
                how -> exit.complete(how.status()));
    running.put(part.part(), child);
    Thread.ofPlatform().daemon().name("part").start(() -> follow(part.part(), child, exit));
  }

  /** One thread reports all events of a pod's agent, so that its exit comes after its output. */
  private void follow(int part, Child child, CompletableFuture<Integer> exit) {
    String news = readNews(child.output());
    if (news != null && !news.equals(PodAgentArguments.STARTED)) {
      String leader = news;
      loop.post(() -> startOthers(leader));
      news = readNews(child.output());
    }
    boolean hasStarted = news != null;
    loop.post(
        () -> {
          if (hasStarted) {
            started.add(part);
          }
          supervisor.console().relay(child, "");
        });
    int exitStatus = exit.join();
    loop.post(() -> exited(part, exitStatus));
  }

  /** Byte by byte, since what follows is the ranks' output. Null at the end of the stream. */
  private static @Nullable String readNews(Descriptor output) {
    StringBuilder line = new StringBuilder();
    byte[] next = new byte[1];
    while (output.read(next, 0, 1) == 1) {
      if (next[0] != '\n') {
        line.append((char) next[0]);
      } else if (line.indexOf(PodAgentArguments.NEWS) == 0) {
        return line.substring(PodAgentArguments.NEWS.length());
      } else {
        line.setLength(0); // A JVM may warn of something before the part has said a word.
      }
    }
    return null;
  }

  private void startOthers(String leader) {
    for (int part = 1; part < hosts.size() && !stopping; part++) {
      start(order.forPart(part, leader));
    }
  }

  private void exited(int part, int exitStatus) {
    running.remove(part);
    // Pod 0's agent knows which failure came first.
    if (exitStatus != 0 && (status == 0 || (part == 0 && started.contains(0)))) {
      status = exitStatus;
    }
    if (exitStatus != 0 && !stopping) {
      stopping = true;
      // The agents stop each other, but only once they are connected.
      running.forEach(
          (other, child) -> {
            if (!started.contains(other)) {
              child.signalLeader(Signal.TERM);
            }
          });
    }
    if (running.isEmpty()) {
      loop.stop();
    }
  }

  private void stopFor(LostOutput loss) {
    lost = loss;
    supervisor.console().say(loss.cause());
    terminate(Signal.TERM);
  }

  private void terminate(Signal signal) {
    stopping = true;
    running.values().forEach(child -> child.signalLeader(signal));
  }

  /** The stand-in carries no job control. */
  private void forward(Signal signal) {
    if (signal == Signal.USR1) {
      running.values().forEach(child -> child.signalLeader(signal));
    }
  }
}
