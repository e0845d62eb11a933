package dev.rankwire.fuzz;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.agent.pmi.GroupFacts;
import dev.rankwire.agent.pmi.JobServices;
import dev.rankwire.agent.pmi.KeyClient;
import dev.rankwire.agent.pmi.PmiSession;
import dev.rankwire.agent.pmi.PodKeys;
import dev.rankwire.pmi.protocol.ByteSource;
import dev.rankwire.pmi.protocol.KeySpace;
import dev.rankwire.pmi.protocol.LinkMessage;
import dev.rankwire.pmi.protocol.NameService;
import dev.rankwire.pmi.protocol.PmiMessage;
import dev.rankwire.pmi.protocol.ProtocolException;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;

/**
 * A rank's whole conversation in PMI-1 and PMI-2, down to the key space. The agent may refuse the
 * rank, but must never be led to say something that pod 0 refuses, which would end the job.
 */
public final class PmiFuzzer {
  private final KeyClient client = new KeyClient(new EventLoop());
  private final KeySpace keys = new KeySpace(1, (_, answer) -> client.leader().accept(answer));
  private final NameService names = new NameService();
  private final Queue<LinkMessage> toLeader = new ArrayDeque<>();
  private final PmiSession session =
      new PmiSession(
          0,
          0,
          new PodKeys(
              new GroupFacts(0, "job", 1, _ -> 0, 1, 1, Map.of(), null),
              new JobServices(client, (_, asker) -> asker.accept("nothing is started here")),
              client,
              _ -> {}),
          Inputs.stub(PmiSession.Peer.class, (_, _) -> null));

  private PmiFuzzer() {
    client.leader().connect(toLeader::add);
  }

  public static void fuzzerTestOneInput(byte[] data) {
    PmiFuzzer agent = new PmiFuzzer();
    ByteSource rank = Inputs.sourceOf(data);
    do {
      agent.runLeader();
    } while (agent.answer(rank));
  }

  private boolean answer(ByteSource rank) {
    try {
      PmiMessage request = session.wire().read(rank);
      if (request != null) {
        session.accept(request);
      }
      return request != null;
    } catch (ProtocolException refused) {
      return false;
    }
  }

  private void runLeader() {
    for (LinkMessage message = toLeader.poll(); message != null; message = toLeader.poll()) {
      if (message instanceof LinkMessage.Name request) {
        client.leader().accept(names.answer(request));
      } else {
        keys.accept(0, message);
      }
    }
  }
}
