package dev.rankwire.agent.stack;

import dev.rankwire.agent.inquiry.InquiryServer;
import dev.rankwire.agent.inquiry.InquiryServer.Respondent;
import dev.rankwire.agent.inquiry.Obstacle;
import dev.rankwire.agent.process.Children;
import dev.rankwire.agent.process.ProcessStat;
import dev.rankwire.agent.process.SpawnException;
import dev.rankwire.os.Unwinder.Snapshot;
import dev.rankwire.pmi.protocol.Inspection;
import dev.rankwire.pmi.protocol.RankDump;
import dev.rankwire.pmi.protocol.RankDump.State;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Answers for a pod's ranks from their stacks, one after another and off the event loop. */
public final class StackInquiry {
  /** One unwinder serves both rounds of a question, and then gives its memory back. */
  private static final Duration IDLE_TIME = Duration.ofSeconds(3);

  /** For all of a pod's ranks together, in which their other threads are searched for a call. */
  private static final Duration SEARCH_TIME = Duration.ofSeconds(7);

  private record Question(int pid, RankDump known, Consumer<RankDump> reply, long askedNanos) {}

  private final Children children;
  private final BlockingQueue<Question> questions = new LinkedBlockingQueue<>();
  private boolean serving;
  private @Nullable UnwinderProcess unwinder;

  public StackInquiry(Children children) {
    this.children = children;
  }

  /** A respondent that looks at the rank's stack where {@code rank} does not say where it is. */
  public Respondent completing(Respondent rank, int pid) {
    return new Respondent() {
      @Override
      public int number() {
        return rank.number();
      }

      @Override
      public void ask(Consumer<RankDump> reply) {
        rank.ask(known -> complete(pid, known, reply));
      }

      @Override
      public void inspect(Inspection request) {
        rank.inspect(request);
      }
    };
  }

  private void complete(int pid, RankDump known, Consumer<RankDump> reply) {
    boolean incomplete =
        switch (known.state()) {
          case FOREIGN, UNINITIALIZED -> true;
          case OUTSIDE -> known.site().isEmpty();
          default -> false;
        };
    if (!incomplete) {
      reply.accept(known);
      return;
    }
    questions.add(new Question(pid, known, reply, System.nanoTime()));
    if (!serving) {
      serving = true;
      Thread.ofPlatform().daemon().name("stacks").start(this::serve);
    }
  }

  private void serve() {
    try {
      while (true) {
        Question question = questions.poll(IDLE_TIME.toMillis(), TimeUnit.MILLISECONDS);
        if (question == null) {
          closeUnwinder();
          question = questions.take();
        }
        if (System.nanoTime() - question.askedNanos() < InquiryServer.TIMEOUT.toNanos()) {
          question.reply().accept(answer(question));
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private RankDump answer(Question question) throws InterruptedException {
    RankDump known = question.known();
    int pid = MpiProcess.under(question.pid());
    if (known.state() != State.FOREIGN && !MpiProcess.hasMpiLibrary(pid)) {
      return known;
    }
    try {
      if (known.state() != State.OUTSIDE) {
        return look(pid, question.askedNanos() + SEARCH_TIME.toNanos());
      }
      // A C program on Rankwire's own runtime, which knows all but the line.
      RankDump seen = look(pid, question.askedNanos());
      return new RankDump(
          State.OUTSIDE,
          known.activity(),
          known.threaded(),
          seen.call(),
          known.waits(),
          seen.site());
    } catch (Obstructed e) {
      if (!ProcessStat.isAlive(pid)) {
        return RankDump.of(State.EXITED);
      }
      return known.state() == State.FOREIGN
          ? dump(State.FOREIGN, e.obstacle().name(), stateOf(pid))
          : known;
    }
  }

  /** The first thread that is in an MPI call, or else the main thread. */
  private RankDump look(int pid, long searchEndNanos) throws Obstructed, InterruptedException {
    try (ProcessMemory memory = new ProcessMemory(pid)) {
      int chosen = pid;
      Sighting seen = sight(pid, pid, memory);
      boolean unseenThreads = false;
      for (int thread : ProcessStat.threadsOf(pid)) {
        if (thread == pid || seen.isInNamedCall()) {
          continue;
        } else if (System.nanoTime() - searchEndNanos > 0) {
          unseenThreads = true;
          break;
        }
        try {
          Sighting other = sight(pid, thread, memory);
          if (other.isInNamedCall()) {
            chosen = thread;
            seen = other;
          }
        } catch (Obstructed e) {
          unseenThreads = true;
        }
      }
      if (!seen.inMpi() && MpiProcess.isJava(pid)) {
        throw new Obstructed(Obstacle.JAVA);
      } else if (!seen.isConclusive()) {
        throw new Obstructed(Obstacle.INCOMPLETE);
      }
      String site = PythonStack.siteOf(seen, pid, chosen, memory).orElse(seen.site());
      return seen.inMpi()
          ? dump(State.FOREIGN_CALLING, seen.call(), site)
          : new RankDump(State.FOREIGN_OUTSIDE, 0, unseenThreads, seen.call(), List.of(), site);
    } catch (IOException e) {
      throw new Obstructed(StackCopier.whyRefused(pid));
    }
  }

  private Sighting sight(int pid, int thread, ProcessMemory memory)
      throws Obstructed, InterruptedException {
    Snapshot snapshot = StackCopier.copy(thread, memory);
    try {
      if (unwinder == null) {
        unwinder = new UnwinderProcess(children);
      }
      return unwinder.walk(pid, snapshot);
    } catch (IOException | SpawnException e) {
      closeUnwinder();
      throw new Obstructed(Obstacle.UNWINDER);
    }
  }

  private void closeUnwinder() {
    if (unwinder != null) {
      unwinder.close();
      unwinder = null;
    }
  }

  /** What the kernel tells anyone. */
  private static String stateOf(int pid) {
    String channel = ProcessStat.read(pid, "wchan");
    String where = channel.matches("[a-z_][\\w.]*") ? " in the kernel's " + channel : "";
    return switch (ProcessStat.of(pid).map(ProcessStat::state).orElse('R')) {
      case 'R' -> "running";
      case 'T', 't' -> "stopped";
      case 'D' -> "waiting for a device" + where;
      default -> "asleep" + where;
    };
  }

  private static RankDump dump(State state, String call, String site) {
    return new RankDump(state, 0, false, call, List.of(), site);
  }
}
