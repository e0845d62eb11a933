package dev.rankwire.runtime.transport.verbs;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rankwire.runtime.transport.TransportException;
import dev.rankwire.runtime.transport.verbs.connection.Hello;
import dev.rankwire.runtime.transport.verbs.fabric.GidPair;
import dev.rankwire.runtime.transport.verbs.fabric.GidSelection;
import dev.rankwire.runtime.transport.verbs.rail.RailAddress;
import java.nio.ByteBuffer;

/** A peer's account of its RDMA ports. What is accepted can be paired, and can carry messages. */
public final class HelloFuzzer {
  private HelloFuzzer() {}

  public static void fuzzerTestOneInput(byte[] data) {
    Hello hello;
    try {
      hello = Hello.decode(ByteBuffer.wrap(data));
    } catch (TransportException refused) {
      return;
    }
    assertTrue(
        hello.window() > 0 && hello.smallWindow() > 0,
        "with no window, a sender would wait for ever");
    for (GidPair pairing : GidSelection.choose(hello.ports(), hello.ports(), true)) {
      RailAddress rail = hello.rails().get(pairing.peerPort());
      assertTrue(rail.mtu() > 0 && rail.maxMessage() > 0, "pieces of no bytes would never end");
    }
  }
}
