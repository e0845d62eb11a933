package dev.rankwire.agent;

import dev.rankwire.agent.link.Link;
import dev.rankwire.pmi.protocol.JobShape;
import dev.rankwire.pmi.protocol.LinkCodec;
import dev.rankwire.pmi.protocol.ProtocolException;
import java.nio.ByteBuffer;

/**
 * What two pods say to pod 0's agent, in any order. Each message follows one byte, of which the
 * lowest bit is the pod and the rest is the length. A fault may break that pod's link and no more.
 */
public final class LeaderFuzzer {
  private LeaderFuzzer() {}

  public static void fuzzerTestOneInput(byte[] data) {
    LeaderAgent leader = new LeaderAgent(new JobShape(2, 2), new EventLoop());
    Link.Listener[] pods = {leader.listenerFor(0), leader.listenerFor(1)};
    for (Link.Listener pod : pods) {
      pod.opened(message -> LinkCodec.decode(ByteBuffer.wrap(LinkCodec.encode(message))));
    }
    for (int next = 0; next < data.length; ) {
      int pod = data[next] & 1;
      int length = Math.min((data[next++] & 0xff) >> 1, data.length - next);
      try {
        if (pods[pod] != null) {
          pods[pod].received(LinkCodec.decode(ByteBuffer.wrap(data, next, length)));
        }
      } catch (ProtocolException refused) {
        pods[pod].closed(refused.getMessage());
        pods[pod] = null;
      }
      next += length;
    }
  }
}
