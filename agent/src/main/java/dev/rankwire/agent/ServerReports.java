package dev.rankwire.agent;

import dev.rankwire.agent.link.Link;
import dev.rankwire.agent.pmi.KeyClient;
import dev.rankwire.pmi.protocol.LinkMessage;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The agent's side of its link to the server: each new connection is told everything again. */
final class ServerReports implements Link.Listener {
  private final KeyClient.Holder keys;
  private final List<LinkMessage> said = new ArrayList<>();
  private @Nullable Link link;

  ServerReports(KeyClient.Holder keys) {
    this.keys = keys;
  }

  /** For the few messages that the job's status is made of. */
  void report(LinkMessage message) {
    said.add(message);
    if (link != null) {
      link.send(message);
    }
  }

  @Override
  public void opened(Link opened) {
    link = opened;
    said.forEach(opened::send);
    keys.connect(opened);
  }

  @Override
  public void received(LinkMessage message) {
    keys.accept(message);
  }

  @Override
  public void closed(String reason) {
    link = null;
    keys.disconnect();
  }
}
