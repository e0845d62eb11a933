package dev.rankwire.runtime.transport.verbs.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GidSelectionTest {
  /** A rank is ports joined by "+"; a port is its device and GIDs; a pair is port.gid-port.gid. */
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          v2 before v1         | a 1=192.0.2.1/24 2=192.0.2.1/24 | a 1=192.0.2.2/24 2=192.0.2.2/24 | 0.1-0.1
          v1 if it must be     | a 1=192.0.2.1/24 2=192.0.2.1/24 | a 1=192.0.2.2/24 | 0.0-0.0
          link-local last      | a 2=fe80::1/64 2=192.0.2.1/24 | a 2=fe80::2/64 2=198.51.100.2/24 | 0.1-0.1
          link-local alone     | a 2=fe80::1/64 | a 2=192.0.2.2/24 2=fe80::2/64 | 0.0-0.1
          IPv6                 | a 2=192.0.2.1/24 2=2001:db8::1/64 | a 2=2001:db8::2/64 | 0.1-0.0
          the peer's subnet    | a 2=192.0.2.1/24 2=198.51.100.1/24 | a 2=198.51.100.2/24 | 0.1-0.0
          rails by subnet      | a 2=192.0.2.1/24 + b 2=198.51.100.1/24 | a 2=198.51.100.2/24 + b 2=192.0.2.2/24 | 0.0-1.0 1.0-0.0
          routed rails by name | a 2=192.0.2.0/31 + b 2=192.0.2.2/31 | b 2=192.0.2.4/31 + a 2=192.0.2.6/31 | 0.0-1.0 1.0-0.0
          routed, names mixed  | a 2=10.1.0.1/24 + b 2=10.2.0.1/24 | a 2=10.2.7.1/24 + b 2=10.1.7.1/24 | 0.0-1.0 1.0-0.0
          routed, one /24      | a 2=192.0.2.6/31 + b 2=192.0.2.8/31 | a 2=192.0.2.10/31 + b 2=192.0.2.12/31 | 0.0-0.0 1.0-1.0
          one subnet, by name  | a 2=10.0.1.1/16 + b 2=10.0.2.1/16 | a 2=10.0.2.2/16 + b 2=10.0.1.2/16 | 0.0-0.0 1.0-1.0
          no stray routed rail | a 2=203.0.113.1/25 + b 2=192.0.2.1/24 | a 2=203.0.113.200/25 + b 2=192.0.2.2/24 | 1.0-1.0
          fewer ports there    | a 2=192.0.2.1/24 + b 2=192.0.2.2/24 | b 2=192.0.2.3/24 | 1.0-0.0
          InfiniBand with RoCE | a 0=fe80::1/64 + b 2=192.0.2.1/24 | b 2=198.51.100.2/24 + a 0=fe80::2/64 | 0.0-1.0 1.0-0.0
          two InfiniBand nets  | a 0=fe80::1/64 | a 0=fec0::2/64 | ''
          unlike protocols     | a 0=fe80::1/64 | a 2=fe80::2/64 | ''
          unlike IP versions   | a 2=192.0.2.1/24 | a 2=2001:db8::2/64 | ''
          """)
  void bothEndsChooseTheSamePairs(String title, String lower, String higher, String expected) {
    List<String> byLower =
        GidSelection.choose(ports(lower), ports(higher), true).stream()
            .map(p -> describe(p.ownPort(), p.ownGid(), p.peerPort(), p.peerGid()))
            .toList();
    List<String> byHigher =
        GidSelection.choose(ports(higher), ports(lower), false).stream()
            .map(p -> describe(p.peerPort(), p.peerGid(), p.ownPort(), p.ownGid()))
            .toList();
    assertThat(String.join(" ", byLower)).as(title).isEqualTo(expected);
    assertThat(byHigher).isEqualTo(byLower);
  }

  private static String describe(int lowerPort, Gid lower, int higherPort, Gid higher) {
    return lowerPort + "." + lower.index() + "-" + higherPort + "." + higher.index();
  }

  private static List<Port> ports(String text) {
    return Stream.of(text.split(" \\+ ", -1)).map(GidSelectionTest::port).toList();
  }

  private static Port port(String text) {
    String[] words = text.split(" ", -1);
    List<Gid> gids = new ArrayList<>();
    for (int i = 1; i < words.length; i++) {
      String[] parts = words[i].split("[=/]", -1);
      byte[] address = InetAddress.ofLiteral(parts[1]).getAddress();
      ByteBuffer bytes = ByteBuffer.allocate(16).putShort(10, (short) -1);
      bytes.put(16 - address.length, address);
      Gid.Kind kind =
          List.of(Gid.Kind.INFINIBAND, Gid.Kind.ROCE_V1, Gid.Kind.ROCE_V2)
              .get(Integer.parseInt(parts[0]));
      int prefix = Integer.parseInt(parts[2]) + 8 * (16 - address.length);
      gids.add(new Gid(i - 1, kind, bytes.getLong(), bytes.getLong(), prefix));
    }
    return new Port(words[0], 1, 1, gids);
  }
}
