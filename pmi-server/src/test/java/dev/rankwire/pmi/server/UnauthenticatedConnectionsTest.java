package dev.rankwire.pmi.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.Channel;
import io.netty.channel.embedded.EmbeddedChannel;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class UnauthenticatedConnectionsTest {
  private final UnauthenticatedConnections room = new UnauthenticatedConnections(4);
  private final List<Channel> callers = new ArrayList<>();

  private static InetAddress host(int number) {
    return InetAddress.ofLiteral("127.0.0." + number);
  }

  private List<Boolean> call(int... hosts) {
    List<Boolean> admitted = new ArrayList<>();
    for (int number : hosts) {
      callers.add(new EmbeddedChannel());
      admitted.add(room.enter(host(number), callers.getLast()));
    }
    return admitted;
  }

  @Test
  void theGreediestAddressGivesUpItsOldestPlacesUntilTheSharesAreEven() {
    assertThat(call(1, 1, 1, 1, 1)).containsExactly(true, true, true, true, false);
    assertThat(call(2, 2, 2, 1)).containsExactly(true, true, false, false);
    assertThat(callers.subList(0, 4))
        .extracting(Channel::isOpen)
        .containsExactly(false, false, true, true);
  }

  @Test
  void aCrowdWithOnePlaceEachIsLeftToFinish() {
    assertThat(call(1, 2, 3, 4, 5)).containsExactly(true, true, true, true, false);
    assertThat(callers).allMatch(Channel::isOpen);
  }

  @Test
  void aPlaceIsGivenBackOnce() {
    call(1, 2, 3, 4);
    room.leave(host(1), callers.getFirst());
    room.leave(host(1), callers.getFirst());
    assertThat(call(5, 6)).containsExactly(true, false);
  }
}
