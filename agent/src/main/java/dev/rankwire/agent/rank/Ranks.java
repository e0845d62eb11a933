package dev.rankwire.agent.rank;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.agent.inquiry.InquiryServer;
import dev.rankwire.agent.output.Console;
import dev.rankwire.agent.output.OutputFile;
import dev.rankwire.agent.output.Tail;
import dev.rankwire.agent.pmi.PodKeys;
import dev.rankwire.agent.pmix.PmixService;
import dev.rankwire.agent.process.Child;
import dev.rankwire.agent.process.Children;
import dev.rankwire.agent.process.Command;
import dev.rankwire.agent.process.Descriptor;
import dev.rankwire.agent.process.Exit;
import dev.rankwire.agent.process.Signal;
import dev.rankwire.agent.process.SpawnException;
import dev.rankwire.agent.stack.StackInquiry;
import dev.rankwire.os.Affinity;
import dev.rankwire.pmi.protocol.ControlMessage;
import dev.rankwire.pmi.protocol.Credential;
import dev.rankwire.pmi.protocol.Failure;
import java.io.File;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Starts a pod's ranks, and signals them. */
public final class Ranks {
  private record Running(Rank rank, Child child, Tail tail) {}

  private final PodPlan plan;
  private final EventLoop loop;
  private final Children children;
  private final Console console;
  private final RankEvents events;
  private final StackInquiry stacks;
  private final PmixService pmix;
  private final Map<Integer, Running> started = new LinkedHashMap<>();
  private @Nullable RankCommands commands;
  private @Nullable RankBinding binding;
  private int alive;

  public Ranks(
      PodPlan plan,
      @Nullable Credential credential,
      EventLoop loop,
      Children children,
      Console console,
      RankEvents events) {
    this.plan = plan;
    this.loop = loop;
    this.children = children;
    this.console = console;
    this.events = events;
    pmix = new PmixService(plan, credential, loop, children, console, events::failed);
    stacks = new StackInquiry(children);
  }

  /** Returns whether all started. If not, that has been reported as a failure. */
  public boolean start(List<String> addresses, PodKeys keys) {
    int rank = plan.shape().firstRankOf(plan.pod());
    try {
      commands = new RankCommands(plan, addresses);
      int first = rank;
      binding =
          new RankBinding(plan, Affinity.get(), new File("/"), text -> events.warns(first, text));
      int localSize = plan.shape().ranksIn(plan.pod());
      for (int program = 0; program < plan.programs().size(); program++) {
        for (int copy = 0; copy < plan.programs().get(program).ranks(); copy++, rank++) {
          start(
              new Rank.Place(rank, rank, plan.pod(), program),
              new RankIdentity(rank, plan.shape().size(), rank - first, localSize, 0, false),
              plan.programs().get(program).command(),
              keys,
              events,
              () -> {});
        }
      }
      new InquiryServer(plan.attempt().jobUid(), plan.shape()::size, loop, this::respondents)
          .open();
      return true;
    } catch (SpawnException e) {
      events.failed(
          new Failure(
              Failure.Kind.EXITED, plan.pod(), rank, e.status(), String.valueOf(e.getMessage())));
      return false;
    }
  }

  public boolean anyAlive() {
    return alive > 0;
  }

  /** Signals every rank that still runs, with the processes that it started. */
  public void signal(Signal signal) {
    started.values().stream()
        .filter(each -> !each.rank().hasExited())
        .forEach(each -> each.child().signal(signal));
  }

  /** Tells every rank, on its control socket. One that does not read it comes to no harm. */
  public void tell(ControlMessage message) {
    started.values().forEach(each -> each.rank().tell(message));
  }

  /** A dead rank may have been only a script around the real one, which must not act again. */
  public void killRemainsOf(int rank) {
    Objects.requireNonNull(started.get(rank)).child().signal(Signal.KILL);
  }

  /** A rank that has aborted waits to be killed, and has nothing to save in a grace period. */
  public void killAborted() {
    signalAborted(Signal.KILL);
  }

  /**
   * MPICH's abort returns to the program if the launcher is slow to kill it. Killing it at once,
   * though, would make its peers fail before the attempt's first failure is settled.
   */
  public void freezeAborted() {
    signalAborted(Signal.STOP);
  }

  /** Ends what serves the ranks, once they have ended. */
  public void close() {
    pmix.close();
  }

  /** Empty for a rank of another pod. */
  public List<String> lastOutputOf(int rank) {
    Running running = started.get(rank);
    return running == null ? List.of() : running.tail().lines();
  }

  private List<InquiryServer.Respondent> respondents() {
    return started.values().stream()
        .map(each -> stacks.completing(each.rank().respondent(), each.child().pid()))
        .toList();
  }

  private void signalAborted(Signal signal) {
    for (Running each : started.values()) {
      if (each.rank().hasAborted() && !each.rank().hasExited()) {
        each.child().signal(signal);
      }
    }
  }

  /** Throws {@link SpawnException} if the rank cannot start. */
  void start(
      Rank.Place place,
      RankIdentity identity,
      Command user,
      PodKeys keys,
      RankEvents heard,
      Runnable onEnd) {
    Descriptor.Pair pmi = Descriptor.socketPair();
    Descriptor.Pair control = Descriptor.socketPair();
    Rank rank =
        new Rank(place, user, pmi.first(), control.first(), keys, loop, heard, () -> ended(onEnd));
    Descriptor pmiEnd = pmi.second().intoInheritable();
    Descriptor controlEnd = control.second().intoInheritable();
    try {
      Command command =
          Objects.requireNonNull(commands).commandFor(identity, user, pmiEnd, controlEnd);
      BitSet cpus = Objects.requireNonNull(binding).cpusOf(identity);
      pmix.add(keys, identity, place.program(), cpus, rank.session(), command.environment());
      OutputFile copy = OutputFile.open(user.environment(), plan.attempt().attempt(), place.rank());
      Consumer<Exit> onExit = exit -> loop.post(() -> rank.exited(exit));
      Child child =
          Objects.requireNonNull(binding)
              .start(identity, () -> children.spawn(command, place.rank() == 0, onExit));
      Tail tail = console.relay(child, plan.tagOutput() ? "[" + place.rank() + "] " : "", copy);
      started.put(place.rank(), new Running(rank, child, tail));
      alive++;
      rank.listen();
    } catch (SpawnException e) {
      pmi.first().close();
      control.first().close();
      throw e;
    } finally {
      pmiEnd.close();
      controlEnd.close();
    }
  }

  int alive() {
    return alive;
  }

  void kill(int rank) {
    Running running = started.get(rank);
    if (running != null && !running.rank().hasExited()) {
      running.child().signal(Signal.KILL);
    }
  }

  private void ended(Runnable onEnd) {
    onEnd.run();
    if (--alive == 0) {
      events.allEnded();
    }
  }
}
