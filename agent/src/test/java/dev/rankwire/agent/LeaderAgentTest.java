package dev.rankwire.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.agent.link.Link;
import dev.rankwire.pmi.protocol.Failure;
import dev.rankwire.pmi.protocol.Failure.Kind;
import dev.rankwire.pmi.protocol.JobShape;
import dev.rankwire.pmi.protocol.LinkMessage;
import dev.rankwire.pmi.protocol.LinkMessage.Done;
import dev.rankwire.pmi.protocol.LinkMessage.End;
import dev.rankwire.pmi.protocol.LinkMessage.Failed;
import dev.rankwire.pmi.protocol.LinkMessage.Join;
import dev.rankwire.pmi.protocol.LinkMessage.Left;
import dev.rankwire.pmi.protocol.LinkMessage.Lost;
import dev.rankwire.pmi.protocol.LinkMessage.Start;
import dev.rankwire.pmi.protocol.LinkMessage.Stop;
import dev.rankwire.pmi.protocol.LinkMessage.Waiting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LeaderAgentTest {
  private static final Failure ABORT =
      new Failure(Kind.ABORTED, 0, 0, 1, "lost its connection to rank 1");
  private static final Failure CRASH = new Failure(Kind.EXITED, 1, 1, 139, "was killed by SIGSEGV");

  private long nowNanos;
  private final EventLoop loop = new EventLoop(() -> nowNanos);
  private final LeaderAgent leader = new LeaderAgent(new JobShape(2, 1), loop);
  private final List<LinkMessage> toFirst = new ArrayList<>();
  private final List<LinkMessage> toSecond = new ArrayList<>();
  private final Link.Listener first = leader.listenerFor(0);
  private final Link.Listener second = leader.listenerFor(1);
  private @Nullable String secondsInterruption;

  @BeforeEach
  void join() {
    first.opened(toFirst::add);
    first.received(new Join("a"));
    second.opened(
        new Link() {
          @Override
          public void send(LinkMessage message) {
            toSecond.add(message);
          }

          @Override
          public Optional<String> interruption() {
            return Optional.ofNullable(secondsInterruption);
          }
        });
    assertThat(toFirst).isEmpty();
    second.received(new Join("b"));
    assertThat(List.of(toFirst.removeFirst(), toSecond.removeFirst()))
        .containsOnly(new Start(List.of("a", "b")));
  }

  private void runTimers() {
    nowNanos += Duration.ofMillis(550).toNanos();
    assertThat(loop.runReady()).isTrue();
  }

  @Test
  void endsWhenAllAreDoneAndPodZeroGoesLast() {
    second.received(new Done());
    assertThat(toSecond).isEmpty();
    first.received(new Done());
    assertThat(toSecond).containsExactly(new End());
    assertThat(toFirst).isEmpty();
    second.closed("closed");
    assertThat(toFirst).containsExactly(new End());
  }

  @Test
  void aCrashOutranksTheAbortThatItCaused() {
    first.received(new Failed(ABORT));
    second.received(new Failed(CRASH));
    runTimers();
    assertThat(toSecond).containsExactly(new Stop(CRASH));
  }

  @Test
  void theFirstAbortStandsIfNothingHarderFollows() {
    first.received(new Failed(ABORT));
    second.received(new Failed(new Failure(Kind.ABORTED, 1, 1, 1, "later")));
    runTimers();
    assertThat(toSecond).containsExactly(new Stop(ABORT));
  }

  @Test
  void anAbortIsNotMistakenForSuccessWhenAllEndAtOnce() {
    first.received(new Failed(ABORT));
    first.received(new Done());
    second.received(new Done());
    assertThat(toSecond).containsExactly(new Stop(ABORT), new End());
  }

  @Test
  void aBrokenLinkEndsTheAttemptEvenIfThatPodWasDone() {
    second.received(new Done());
    second.closed("reset");
    assertThat(toFirst)
        .containsExactly(
            new Stop(new Failure(Kind.POD_LOST, 1, -1, 1, "lost its link to pod 0: reset")));
  }

  @Test
  void aPodWhoseLinkStaysInterruptedOutranksTheFailureThatItsDeathMayHaveCaused() {
    secondsInterruption = "reset";
    first.received(new Failed(new Failure(Kind.EXITED, 0, -1, 1, "exited with status 1")));
    runTimers();
    assertThat(toFirst)
        .containsExactly(
            new Stop(new Failure(Kind.POD_LOST, 1, -1, 1, "lost its link to pod 0: reset")));
  }

  @Test
  void aFailureDuringAResetStandsIfTheLinkResumes() {
    Failure exit = new Failure(Kind.EXITED, 0, 0, 7, "exited with status 7");
    secondsInterruption = "reset";
    first.received(new Failed(exit));
    first.received(new Failed(ABORT));
    secondsInterruption = null;
    runTimers();
    assertThat(toFirst).containsExactly(new Stop(exit));
  }

  @Test
  void aPreemptionOutranksTheExitOfMpirunThatItMayHaveCaused() {
    Failure preemption = new Failure(Kind.TERMINATED, 1, -1, 143, "was told to stop");
    secondsInterruption = "reset";
    first.received(new Failed(new Failure(Kind.EXITED, 0, -1, 1, "exited with status 1")));
    secondsInterruption = null;
    second.received(new Failed(preemption));
    runTimers();
    assertThat(toFirst).containsExactly(new Stop(preemption));
  }

  @Test
  void aPodThatJoinsAfterTheEndIsSentAwayAtOnce() {
    LeaderAgent ofThree = new LeaderAgent(new JobShape(3, 1), loop);
    List<LinkMessage> toLatecomer = new ArrayList<>();
    ofThree.listenerFor(0).opened(toFirst::add);
    ofThree.listenerFor(1).opened(toSecond::add);
    ofThree.listenerFor(1).received(new Failed(CRASH));
    ofThree.listenerFor(0).received(new Done());
    ofThree.listenerFor(1).received(new Done());
    ofThree.listenerFor(2).opened(toLatecomer::add);
    assertThat(toLatecomer).containsExactly(new Stop(CRASH), new End());
  }

  @Test
  void aRankMayLeaveWhileOthersAreStillInABarrierThatItEntered() {
    first.received(new Waiting(2));
    second.received(new Left(1, 2));
    assertThat(toFirst).isEmpty();
    first.received(new Waiting(3));
    assertThat(((Stop) toFirst.getFirst()).failure().describe())
        .isEqualTo("rank 1: exited while the other ranks are waiting for it");
  }

  @Test
  void everyPodHearsOfALostRankAndTheJobFailsByTheFirstOnlyIfNoneIsLeft() {
    second.received(new Lost(CRASH));
    first.received(new Waiting(3));
    assertThat(toFirst).containsExactly(new Lost(CRASH));
    first.received(new Lost(new Failure(Kind.EXITED, 0, 0, 2, "later")));
    assertThat(toSecond).containsExactly(new Lost(CRASH), new Stop(CRASH));
  }

  @Test
  void aRankThatIsLostBeforeItJoinsFailsTheJobOnceAnotherWaitsForIt() {
    second.received(new Lost(CRASH));
    second.received(new Left(1, 0));
    first.received(new Waiting(1));
    assertThat(toFirst).containsExactly(new Lost(CRASH), new Stop(CRASH));
  }
}
