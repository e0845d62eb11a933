package dev.rankwire.os;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import org.junit.jupiter.api.Test;

class DescriptorsTest {
  private final int[] ends = new int[2];

  @Test
  void aPipeCarriesPartsOfArraysUntilItEnds() {
    assertThat(Descriptors.pipe2(ends, Descriptors.O_CLOEXEC | Descriptors.O_NONBLOCK)).isZero();
    byte[] into = {9, 9, 9, 9};
    assertThat(Descriptors.read(ends[0], into, 0, 4)).isEqualTo(-Errno.EAGAIN);
    assertThat(Descriptors.write(ends[1], new byte[] {1, 2, 3, 4}, 1, 2)).isEqualTo(2);
    assertThat(Descriptors.read(ends[0], into, 1, 3)).isEqualTo(2);
    assertThat(into).containsExactly(9, 2, 3, 9);
    assertThat(Descriptors.isatty(ends[0])).isFalse();
    assertThat(Sockets.getsockopt(ends[0], Sockets.SOL_SOCKET, Sockets.SO_DOMAIN)).isNegative();

    Descriptors.close(ends[1]);
    assertThat(Descriptors.read(ends[0], into, 0, 4)).isZero();
    Descriptors.close(ends[0]);
  }

  @Test
  void aSocketThatIsShutDownStillDeliversWhatWasSent() {
    int type = Sockets.SOCK_STREAM | Sockets.SOCK_CLOEXEC;
    assertThat(Sockets.socketpair(Sockets.AF_UNIX, type, ends)).isZero();
    assertThat(Sockets.getsockopt(ends[0], Sockets.SOL_SOCKET, Sockets.SO_DOMAIN))
        .isEqualTo(Sockets.AF_UNIX);
    byte[] bytes = {1, 2};
    assertThat(Sockets.send(ends[0], bytes, 1, 1, 0)).isEqualTo(1);
    assertThat(Sockets.shutdown(ends[1], Sockets.SHUT_RDWR)).isZero();

    assertThat(Sockets.send(ends[0], bytes, 0, 1, Sockets.MSG_NOSIGNAL)).isEqualTo(-Errno.EPIPE);
    assertThat(Sockets.recv(ends[1], bytes, 0, 2)).isEqualTo(1);
    assertThat(bytes).containsExactly(2, 2);
    Descriptors.close(ends[0]);
    Descriptors.close(ends[1]);
  }

  @Test
  void aPollSetTellsWhichDescriptorIsReady() {
    int quiet = EventFd.create();
    int signalled = EventFd.create();
    try (Arena arena = Arena.ofConfined()) {
      PollSet set = new PollSet(arena, PollSet.POLLIN, quiet, signalled);
      EventFd.signal(signalled);
      EventFd.signal(signalled);
      assertThat(set.await(Long.MAX_VALUE)).isTrue();
      assertThat(set.isReady(0)).isFalse();
      assertThat(set.isReady(1)).isTrue();

      EventFd.clear(signalled);
      assertThat(set.await(1_000)).isFalse();
      assertThat(PollSet.poll(signalled, PollSet.POLLIN, 1)).isZero();
    }
    Descriptors.close(quiet);
    Descriptors.close(signalled);
  }

  @Test
  void epollNamesAReadyDescriptorThatIsStillInTheSet() {
    int epoll = Epoll.create();
    int removed = EventFd.create();
    int kept = EventFd.create();
    for (int event : new int[] {removed, kept}) {
      assertThat(Epoll.add(epoll, event)).isZero();
      EventFd.signal(event);
    }
    assertThat(Epoll.remove(epoll, removed)).isZero();
    assertThat(Epoll.await(epoll)).isEqualTo(kept);
    for (int descriptor : new int[] {epoll, removed, kept}) {
      Descriptors.close(descriptor);
    }
  }
}
