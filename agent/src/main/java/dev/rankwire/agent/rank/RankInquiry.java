package dev.rankwire.agent.rank;

import dev.rankwire.agent.inquiry.InquiryServer;
import dev.rankwire.agent.pmi.PmiSession;
import dev.rankwire.pmi.protocol.ControlMessage;
import dev.rankwire.pmi.protocol.ControlMessage.Verb;
import dev.rankwire.pmi.protocol.Inspection;
import dev.rankwire.pmi.protocol.RankDump;
import dev.rankwire.pmi.protocol.RankDump.State;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Asks one rank for its dump, or makes one up from what the agent knows if the rank cannot answer.
 */
final class RankInquiry implements InquiryServer.Respondent {
  private final Rank.Place place;
  private final Rank rank;
  private final PmiSession session;
  private boolean ownRuntime;
  private int question;
  private @Nullable Consumer<RankDump> asker;

  RankInquiry(Rank.Place place, Rank rank, PmiSession session) {
    this.place = place;
    this.rank = rank;
    this.session = session;
  }

  void initialized(boolean withOwnRuntime) {
    ownRuntime = withOwnRuntime;
  }

  @Override
  public int number() {
    return place.rank();
  }

  @Override
  public void ask(Consumer<RankDump> reply) {
    if (rank.hasExited()) {
      reply.accept(RankDump.of(State.EXITED));
    } else if (!session.isInitialized()) {
      reply.accept(
          RankDump.of(rank.hasUsedPmi() || ownRuntime ? State.FINALIZED : State.UNINITIALIZED));
    } else if (!ownRuntime) {
      reply.accept(RankDump.of(State.FOREIGN));
    } else {
      asker = reply;
      rank.tell(new ControlMessage(Verb.WHERE, ++question, ""));
    }
  }

  @Override
  public void inspect(Inspection request) {
    if (ownRuntime && session.isInitialized()) {
      rank.tell(new ControlMessage(Verb.INSPECT, 0, request.encode()));
    } else if (session.isInitialized()) {
      InquiryServer.refuse(
          request,
          "uses another MPI library, and only Java ranks can show that. top and exec work for any rank");
    } else {
      InquiryServer.refuse(
          request,
          "is not between Init and Finalize, and only a Java rank that is can show that."
              + " For any JVM, run jcmd with exec");
    }
  }

  /** The answer to an earlier question comes too late. */
  void answered(ControlMessage answer) {
    if (asker != null && answer.status() == question) {
      asker.accept(RankDump.parse(answer.text()).inWorldAt(place.rank() - place.rankInGroup()));
      asker = null;
    }
  }
}
