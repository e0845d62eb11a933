package dev.rankwire.runtime.rank;

import dev.rankwire.pmi.protocol.CallNames;
import dev.rankwire.pmi.protocol.ControlMessage;
import dev.rankwire.pmi.protocol.ControlMessage.Verb;
import dev.rankwire.pmi.protocol.RankDump;
import dev.rankwire.pmi.protocol.RankDump.State;
import dev.rankwire.pmi.protocol.RankDump.Wait;
import dev.rankwire.runtime.bootstrap.Bootstrap;
import dev.rankwire.runtime.messaging.MatchQueries;
import dev.rankwire.runtime.messaging.progress.Progress;
import dev.rankwire.runtime.messaging.progress.WaitSampler;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Tells the agent which call this rank is in and what it waits for, when {@code rankwire why} asks.
 */
final class MessageQueueDump implements Consumer<ControlMessage> {
  private static final Duration SAMPLE_TIMEOUT = Duration.ofSeconds(1);

  private final Bootstrap bootstrap;
  private final Progress progress;
  private final MatchQueries queries;
  private final boolean concurrent;
  private final Thread initializer = Thread.currentThread();

  MessageQueueDump(
      Bootstrap bootstrap, Progress progress, MatchQueries queries, boolean concurrent) {
    this.queries = queries;
    this.bootstrap = bootstrap;
    this.progress = progress;
    this.concurrent = concurrent;
  }

  @Override
  public void accept(ControlMessage request) {
    Thread.ofPlatform()
        .daemon()
        .name("rankwire-why")
        .start(
            () ->
                bootstrap.reply(new ControlMessage(Verb.WHERE, request.status(), dump().encode())));
  }

  private synchronized RankDump dump() {
    WaitSampler.Sample sample = progress.waitSampler().sample(SAMPLE_TIMEOUT);
    CallSite site =
        sample == null ? null : CallSite.of(sample.stack().getStackTrace(), sample.callers());
    if (site == null || !site.inMpi()) {
      // No thread was idle, or only the one that makes progress in the background.
      site = busiestSite();
    }
    boolean waiting = sample != null && site.inMpi();
    return new RankDump(
        waiting ? State.WAITING : site.inMpi() ? State.CALLING : State.OUTSIDE,
        // A deadlocked collective goes on querying its peer, which is no progress.
        progress.activity() - queries.framesReceived(),
        isThreaded(),
        site.call(),
        sample != null && waiting
            ? relevantTo(CallNames.inJava(site.call()), sample.waits())
            : List.of(),
        site.line());
  }

  private boolean isThreaded() {
    return concurrent || progress.hasSeveralThreads();
  }

  private CallSite busiestSite() {
    CallSite own = CallSite.withCaller(initializer.getStackTrace());
    return own.inMpi()
        ? own
        : Thread.getAllStackTraces().values().stream()
            .map(CallSite::of)
            .filter(CallSite::inMpi)
            .findFirst()
            .orElse(own);
  }

  /** A blocking receive is the newest one, and neither it nor a send waits for other requests. */
  private List<Wait> relevantTo(String method, List<Wait> all) {
    // A call on an object waits as its namesake on a buffer does.
    String call = method.replaceFirst("Object$", "");
    Stream<Wait> waits = all.stream();
    if (call.equals("recv") && !isThreaded()) {
      waits = waits.filter(wait -> wait.kind() == RankDump.Kind.RECEIVE).limit(1);
    } else if (call.matches("send|[sr]Send")) {
      waits = waits.filter(wait -> wait.kind() == RankDump.Kind.SEND);
    } else if (call.matches("probe|mProbe|Finalize|\\w+\\.\\w+")) {
      // What these wait for is not among the transfers, or not only.
      return List.of();
    } else if (!call.matches("recv|mRecv|wait.*|sendRecv.*")) {
      waits = waits.filter(wait -> wait.kind() == RankDump.Kind.COLLECTIVE);
    }
    return waits
        .map(
            wait ->
                wait.peer() < bootstrap.size()
                    ? wait
                    : new Wait(wait.kind(), RankDump.REMOTE_PEER, wait.tag()))
        .toList();
  }
}
