package dev.rankwire.agent.rank;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.agent.inquiry.InquiryServer;
import dev.rankwire.agent.pmi.PmiSession;
import dev.rankwire.agent.pmi.PodKeys;
import dev.rankwire.agent.process.Command;
import dev.rankwire.agent.process.Descriptor;
import dev.rankwire.agent.process.Exit;
import dev.rankwire.pmi.protocol.ControlMessage;
import dev.rankwire.pmi.protocol.Failure;
import dev.rankwire.pmi.protocol.Failure.Kind;
import dev.rankwire.pmi.protocol.MpjPrograms;
import dev.rankwire.pmi.protocol.ProtocolException;
import dev.rankwire.pmi.protocol.Reports;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads one rank's sockets, and classifies its end once it has exited and its last messages have
 * arrived.
 */
final class Rank implements PmiSession.Peer {
  /**
   * Which rank this is, where it runs, and the index of its command. {@code rank} counts through
   * all process groups of the job.
   */
  record Place(int rank, int rankInGroup, int pod, int program) {}

  private final Place place;
  private final Command command;
  private final RankEvents events;
  private final Runnable onEnd;
  private final RankSocket pmi;
  private final RankSocket control;
  private final RankInquiry inquiry;
  private final PmiSession session;
  private int openSockets = 2;
  private @Nullable Exit exit;
  private boolean aborted;

  /** Whether it is a Java rank that has finished MPI's start, and whose peers hear of deaths. */
  private boolean joined;

  private @Nullable String lastWords;

  Rank(
      Place place,
      Command command,
      Descriptor pmiEnd,
      Descriptor controlEnd,
      PodKeys keys,
      EventLoop loop,
      RankEvents events,
      Runnable onEnd) {
    this.place = place;
    this.command = command;
    this.events = events;
    this.onEnd = onEnd;
    pmi =
        new RankSocket(
            pmiEnd, loop, fault -> events.warns(place.rank(), "closed its PMI socket: " + fault));
    control =
        new RankSocket(
            controlEnd,
            loop,
            fault -> events.warns(place.rank(), "closed its control socket: " + fault));
    session = new PmiSession(place.rankInGroup(), place.program(), keys, this);
    inquiry = new RankInquiry(place, this, session);
  }

  void listen() {
    pmi.listen(source -> session.wire().read(source), session::accept, this::socketEnded);
    control.listen(ControlMessage::read, this::accept, this::socketEnded);
  }

  void tell(ControlMessage message) {
    control.sendQueued(message.encode());
  }

  InquiryServer.Respondent respondent() {
    return inquiry;
  }

  PmiSession session() {
    return session;
  }

  boolean hasExited() {
    return exit != null;
  }

  boolean hasUsedPmi() {
    return session.isInitialized() || session.barriers() > 0;
  }

  boolean hasAborted() {
    return aborted;
  }

  void exited(Exit how) {
    exit = how;
    pmi.drain();
    control.drain();
    judge();
  }

  @Override
  public void reply(byte[] bytes) {
    pmi.send(bytes);
  }

  @Override
  public void initialized(boolean ownRuntime) {
    inquiry.initialized(ownRuntime);
    joined = false;
    if (!ownRuntime) {
      events.usesTransport(Reports.EXTERNAL_TRANSPORT);
    }
    events.initialized(place.rank());
  }

  @Override
  public void warns(String text) {
    events.warns(place.rank(), text);
  }

  @Override
  public void aborted(int status, String cause) {
    if (!aborted) {
      aborted = true;
      events.failed(new Failure(Kind.ABORTED, place.pod(), place.rank(), status, cause));
    }
  }

  private void accept(ControlMessage message) {
    switch (message.verb()) {
      case TRANSPORT -> events.usesTransport(message.text());
      case WARNING -> events.warns(place.rank(), message.text());
      case ABORT -> aborted(message.status(), message.text());
      case JOINED -> joined = true;
      case WATCHES_TERMINATION -> events.watchesTermination(place.rank());
      case CRASH -> lastWords = message.text();
      case WHERE -> inquiry.answered(message);
      case ECHO -> tell(message);
      default -> throw new ProtocolException("only an agent may say " + message.verb());
    }
  }

  private void socketEnded() {
    openSockets--;
    judge();
  }

  private void judge() {
    if (exit == null || openSockets > 0) {
      return;
    }
    if (aborted) {
      // The rank has already reported its failure, in more detail than its status.
    } else if (exit.status() == 1 && !hasUsedPmi() && MpjSuspicion.holdsFor(command)) {
      died(exit, MpjPrograms.ADVICE);
    } else if (exit.status() != 0) {
      died(exit, Objects.requireNonNullElse(lastWords, exit.describe()));
    } else if (session.isInitialized()) {
      died(exit, "exited without calling MPI_Finalize");
    } else {
      events.left(place.rank(), session.barriers());
    }
    onEnd.run();
  }

  /**
   * Another library's ranks would wait for a dead one for ever. A rank that finalizes and then
   * exits with an error has not been lost: it reports that the job has failed.
   */
  private void died(Exit how, String cause) {
    Failure failure = new Failure(Kind.EXITED, place.pod(), place.rank(), how.status(), cause);
    boolean midway = joined && session.isInitialized();
    boolean dispensable = midway || (joined ? how.isBySignal() : !hasUsedPmi());
    if (!dispensable || !events.survives(failure)) {
      events.failed(failure);
    } else if (midway) {
      session.excludeFromBarriers();
    } else {
      events.left(place.rank(), session.barriers());
    }
  }
}
