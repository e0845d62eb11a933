package dev.rankwire.agent;

import dev.rankwire.agent.link.Link;
import dev.rankwire.agent.pmi.KeyClient;
import dev.rankwire.pmi.protocol.Failure;
import dev.rankwire.pmi.protocol.LinkMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The agent's side of its link to the server. It repeats all its reports on each new connection.
 */
final class ServerReports implements Link.Listener {
  private final KeyClient.Replica keys;
  private final List<LinkMessage> reported = new ArrayList<>();
  private Consumer<Failure> onStop = _ -> {};
  private @Nullable Link link;

  ServerReports(KeyClient.Replica keys) {
    this.keys = keys;
  }

  void whenToldToStop(Consumer<Failure> action) {
    onStop = action;
  }

  /** Where no kubelet reports the container's end, the next attempt waits for this message. */
  void reportStopped(LinkMessage last) throws InterruptedException {
    if (link != null) {
      link.sendLast(last);
    }
  }

  /** For the few messages that the job's status is made of. */
  void report(LinkMessage message) {
    reported.add(message);
    if (link != null) {
      link.send(message);
    }
  }

  @Override
  public void opened(Link opened) {
    link = opened;
    reported.forEach(opened::send);
    keys.connect(opened);
  }

  @Override
  public void received(LinkMessage message) {
    if (message instanceof LinkMessage.Stop(Failure why)) {
      onStop.accept(why);
    } else {
      keys.accept(message);
    }
  }

  @Override
  public void closed(String reason) {
    link = null;
    keys.disconnect();
  }
}
