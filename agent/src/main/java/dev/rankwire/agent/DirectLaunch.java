package dev.rankwire.agent;

import dev.rankwire.agent.link.Link;
import dev.rankwire.agent.pmi.GroupFacts;
import dev.rankwire.agent.pmi.KeyClient;
import dev.rankwire.agent.pmi.PodKeys;
import dev.rankwire.agent.process.Signal;
import dev.rankwire.agent.rank.PodPlan;
import dev.rankwire.agent.rank.RankEvents;
import dev.rankwire.agent.rank.Ranks;
import dev.rankwire.agent.rank.Workload;
import dev.rankwire.agent.spawn.PodSpawns;
import dev.rankwire.pmi.protocol.ControlMessage;
import dev.rankwire.pmi.protocol.ControlMessage.Verb;
import dev.rankwire.pmi.protocol.Credential;
import dev.rankwire.pmi.protocol.Failure;
import dev.rankwire.pmi.protocol.LinkMessage;
import dev.rankwire.pmi.protocol.LinkMessage.AboutGroups;
import dev.rankwire.pmi.protocol.LinkMessage.Lost;
import dev.rankwire.pmi.protocol.LinkMessage.Waiting;
import dev.rankwire.pmi.protocol.ProtocolException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The ranks that the agent starts itself and serves by PMI or PMIx, with those that they spawn. */
final class DirectLaunch implements Workload {
  private final PodPlan plan;
  private final KeyClient keys;
  private final Link leader;
  private final Ranks ranks;
  private final PodSpawns spawns;

  DirectLaunch(
      PodPlan plan,
      @Nullable Credential credential,
      EventLoop loop,
      Supervisor supervisor,
      KeyClient keys,
      RankEvents events,
      Link leader) {
    this.plan = plan;
    this.keys = keys;
    this.leader = leader;
    ranks = new Ranks(plan, credential, loop, supervisor.children(), supervisor.console(), events);
    spawns = new PodSpawns(plan, loop, ranks, events, keys, leader);
  }

  @Override
  public String joinAddress() {
    return plan.address();
  }

  @Override
  public boolean start(List<String> addresses) {
    return ranks.start(
        addresses,
        new PodKeys(
            GroupFacts.of(plan),
            spawns.services(),
            keys,
            barrier -> leader.send(new Waiting(barrier))));
  }

  @Override
  public void accept(LinkMessage message, boolean stopping) {
    switch (message) {
      case AboutGroups about -> spawns.accept(about, stopping);
      case Lost(Failure loss) ->
          ranks.tell(new ControlMessage(Verb.LOST, loss.rank(), loss.cause()));
      default -> throw ProtocolException.unexpected(message);
    }
  }

  @Override
  public boolean anyAlive() {
    return ranks.anyAlive();
  }

  @Override
  public void signal(Signal signal) {
    ranks.signal(signal);
  }

  @Override
  public List<String> lastOutputOf(int rank) {
    return ranks.lastOutputOf(rank);
  }

  @Override
  public void freezeAborted() {
    ranks.freezeAborted();
  }

  @Override
  public void killAborted() {
    ranks.killAborted();
  }

  @Override
  public void killRemainsOf(int rank) {
    ranks.killRemainsOf(rank);
  }

  @Override
  public void close() {
    ranks.close();
  }
}
