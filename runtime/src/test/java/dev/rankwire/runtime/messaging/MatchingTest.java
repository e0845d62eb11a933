package dev.rankwire.runtime.messaging;

import static dev.rankwire.runtime.messaging.Messenger.ANY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.matching.MatchBits;
import dev.rankwire.runtime.rank.Rank;
import dev.rankwire.runtime.testing.ThreadBootstrap;
import dev.rankwire.runtime.testing.ThreadJob;
import dev.rankwire.runtime.transport.Link;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MatchingTest {
  private record Message(int source, int tag, int number) {}

  @SuppressWarnings("ArrayRecordComponent") // Each has its own array, so identity is wanted.
  private record Posted(int source, int tag, int[] buffer, Receive receive) {
    boolean matches(Message message) {
      return (source == ANY || source == message.source()) && (tag == ANY || tag == message.tag());
    }

    void assertGot(Message message) {
      assertThat(receive.isDone()).isTrue();
      assertThat(new Message(receive.source(), receive.tag(), buffer[0])).isEqualTo(message);
      receive.release();
    }
  }

  /** The model is the standard's: two lists, each searched from its oldest entry. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void hashedMatchingAgreesWithAListScan(int seed) {
    int sources = 4;
    ThreadJob.of(1)
        .run(
            rank -> {
              SplittableRandom random = new SplittableRandom(seed);
              List<Message> unexpected = new ArrayList<>();
              List<Posted> posted = new ArrayList<>();
              for (int step = 0; step < 4000; step++) {
                int source = random.nextInt(sources);
                int tag = random.nextInt(40);
                // Long phases of mostly one kind make both queues deep.
                if (random.nextInt(10) < (step / 500 % 2 == 0 ? 9 : 1)) {
                  Message message = new Message(source, tag, step);
                  rank.messenger()
                      .send(Region.of(new int[] {step}), as(source, sources), 0, tag)
                      .release();
                  rank.progress().poll();
                  Posted match =
                      posted.stream().filter(p -> p.matches(message)).findFirst().orElse(null);
                  if (match == null) {
                    unexpected.add(message);
                  } else {
                    posted.remove(match);
                    match.assertGot(message);
                  }
                } else {
                  Posted receive =
                      post(
                          rank,
                          random.nextInt(4) == 0 ? ANY : source,
                          random.nextInt(4) == 0 ? ANY : tag,
                          sources);
                  Message match =
                      unexpected.stream().filter(receive::matches).findFirst().orElse(null);
                  if (match == null) {
                    assertThat(receive.receive().isDone()).isFalse();
                    posted.add(receive);
                  } else {
                    unexpected.remove(match);
                    receive.assertGot(match);
                  }
                }
              }
            });
  }

  @Test
  void aReceiveDoesNotMatchAnotherContextAndCanBeCancelled() {
    ThreadJob.of(1)
        .run(
            rank -> {
              Mail mail = new Mail(rank);
              Receive receive = mail.post(new int[1], ANY, ANY);
              mail.finish(rank.messenger().send(Region.of(new int[1]), rank.self(), 0, 0));
              mail.finish(
                  rank.messenger().send(Region.of(new int[1]), rank.world().collective(), 0, 0));
              while (rank.messenger().probe(rank.world().collective(), ANY, ANY) == null) {
                rank.progress().poll();
              }
              assertThat(receive.isDone()).isFalse();
              rank.messenger().cancel(receive);
              assertThat(receive.isCancelled()).isTrue();
            });
  }

  @Test
  void aMatchedProbeKeepsItsMessageFromOtherReceives() {
    ThreadJob.of(1)
        .run(
            rank -> {
              Mail mail = new Mail(rank);
              byte[] first = Mail.bytes(1, 300_000);
              Send send = mail.start(first, 0, 3);
              mail.send(new byte[] {2}, 0, 3);
              rank.progress().poll();
              UnexpectedMessage matched = rank.messenger().matchedProbe(rank.world(), ANY, 3);
              assertThat(matched.size()).isEqualTo(first.length);
              assertThat(mail.receive(new byte[1], 0, 3)).containsExactly(2);
              byte[] buffer = new byte[first.length];
              mail.finish(rank.messenger().receiveMatched(Region.of(buffer), matched));
              mail.finish(send);
              assertThat(buffer).isEqualTo(first);
            });
  }

  @Test
  void aMalformedFrameFailsItsSenderAlone() {
    ThreadBootstrap bootstrap = ThreadBootstrap.job(new int[40]).getFirst();
    Messenger messenger = new Messenger(bootstrap, new Unplugged(), ThreadJob.of(1).newRegistry());
    Communicator world =
        new Communicator(0, 0, IntStream.range(0, 40).toArray(), new int[40], new int[40], null);
    long[][] frames = {
      {Frames.header(0, 0, 0), 0, 0},
      {Frames.header(200, 0, 0), 0, 0},
      {Frames.header(Frames.EAGER, 0, 0), MatchBits.of(ANY, 0), 0},
      {Frames.header(Frames.RTS, 0, 0), 0, -1},
      {Frames.header(Frames.CTS, 77, 0), 0, 1},
      {Frames.header(Frames.DATA, Frames.MAX_ID, 0), 0, 0},
      {Frames.header(Frames.WRITE_FIN, 0, 0), 0, 0},
      {Frames.header(Frames.READ_FIN, 0, 0), 0, 0},
    };
    Receive bystander = messenger.receive(Region.of(new long[1]), world, 39, 0);
    try (Arena arena = Arena.ofConfined()) {
      long payload = arena.allocate(Long.BYTES).address();
      NativeMemory.putLong(payload, 5);
      for (int peer = 1; peer <= frames.length; peer++) {
        long[] words = frames[peer - 1];
        Receive receive = messenger.receive(Region.of(new long[1]), world, peer, 0);
        messenger.sink().onFrame(peer, words[0], words[1], words[2], payload, Long.BYTES);
        assertThat(receive.failure().errorClass()).isEqualTo(ErrorClass.PROC_FAILED);
        assertThat(receive.failure()).hasMessageContaining("malformed");
      }
    }
    assertThat(bystander.isDone()).isFalse();
  }

  /** Links that take every frame and deliver none. */
  private static final class Unplugged implements Network, Link {
    @Override
    public Link link(int peer) {
      return this;
    }

    @Override
    public boolean poll() {
      return false;
    }

    @Override
    public void await(long nanos) {}

    @Override
    public int maxPayload() {
      return 1024;
    }

    @Override
    public boolean trySend(
        long word0, long word1, long word2, Region payload, long offset, int length) {
      return true;
    }
  }

  private static Posted post(Rank rank, int source, int tag, int sources) {
    int[] buffer = new int[1];
    return new Posted(
        source,
        tag,
        buffer,
        rank.messenger().receive(Region.of(buffer), as(0, sources), source, tag));
  }

  /** A communicator whose members are all this one process, seen as one of them. */
  private static Communicator as(int member, int size) {
    return new Communicator(member, 0, new int[size], new int[size], new int[size], null);
  }
}
