package dev.rankwire.pmi.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.pmi.protocol.Failure.Kind;
import dev.rankwire.pmi.protocol.LinkMessage.Abandoned;
import dev.rankwire.pmi.protocol.LinkMessage.Ack;
import dev.rankwire.pmi.protocol.LinkMessage.BarrierIn;
import dev.rankwire.pmi.protocol.LinkMessage.BarrierOut;
import dev.rankwire.pmi.protocol.LinkMessage.Call;
import dev.rankwire.pmi.protocol.LinkMessage.CallVerb;
import dev.rankwire.pmi.protocol.LinkMessage.Challenge;
import dev.rankwire.pmi.protocol.LinkMessage.Done;
import dev.rankwire.pmi.protocol.LinkMessage.End;
import dev.rankwire.pmi.protocol.LinkMessage.Failed;
import dev.rankwire.pmi.protocol.LinkMessage.Get;
import dev.rankwire.pmi.protocol.LinkMessage.Hello;
import dev.rankwire.pmi.protocol.LinkMessage.InGroup;
import dev.rankwire.pmi.protocol.LinkMessage.Join;
import dev.rankwire.pmi.protocol.LinkMessage.LastLines;
import dev.rankwire.pmi.protocol.LinkMessage.Launch;
import dev.rankwire.pmi.protocol.LinkMessage.Left;
import dev.rankwire.pmi.protocol.LinkMessage.Lost;
import dev.rankwire.pmi.protocol.LinkMessage.Name;
import dev.rankwire.pmi.protocol.LinkMessage.NameOperation;
import dev.rankwire.pmi.protocol.LinkMessage.Ping;
import dev.rankwire.pmi.protocol.LinkMessage.Proof;
import dev.rankwire.pmi.protocol.LinkMessage.Put;
import dev.rankwire.pmi.protocol.LinkMessage.RankEnded;
import dev.rankwire.pmi.protocol.LinkMessage.RankStarted;
import dev.rankwire.pmi.protocol.LinkMessage.Refused;
import dev.rankwire.pmi.protocol.LinkMessage.Release;
import dev.rankwire.pmi.protocol.LinkMessage.Restart;
import dev.rankwire.pmi.protocol.LinkMessage.Saving;
import dev.rankwire.pmi.protocol.LinkMessage.Spawn;
import dev.rankwire.pmi.protocol.LinkMessage.Spawned;
import dev.rankwire.pmi.protocol.LinkMessage.Start;
import dev.rankwire.pmi.protocol.LinkMessage.Started;
import dev.rankwire.pmi.protocol.LinkMessage.Stop;
import dev.rankwire.pmi.protocol.LinkMessage.Stopped;
import dev.rankwire.pmi.protocol.LinkMessage.Transport;
import dev.rankwire.pmi.protocol.LinkMessage.Value;
import dev.rankwire.pmi.protocol.LinkMessage.Waiting;
import dev.rankwire.pmi.protocol.LinkMessage.Warning;
import dev.rankwire.pmi.protocol.LinkMessage.WatchesTermination;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LinkCodecTest {
  private static final Failure FAILURE = new Failure(Kind.ABORTED, 1, 3, 7, "naïve");
  private static final SpawnRequest SPAWN =
      new SpawnRequest(
          List.of(new SpawnRequest.Program(List.of("a", "b c"), 3, Map.of("wdir", "/"))),
          Map.of("k", "v"));
  private static final List<LinkMessage> SAMPLES =
      List.of(
          new Hello(1, new AttemptId("uid", 2), 3, "nonce"),
          new Challenge(1, "nonce"),
          new Proof("code"),
          new Refused("no"),
          new Ping(),
          new Ack(-1),
          new Stopped(
              new PodOutcome(FAILURE, true, false, List.of("tcp"), List.of(), List.of("é"))),
          new Restart(4, 100),
          new WatchesTermination(),
          new Put("k", "vÿ", 4),
          new BarrierIn(5),
          new BarrierOut(6),
          new Get(7, "k", 8),
          new Value(9, null),
          new Value(9, ""),
          new Started(),
          new Transport("shm"),
          new Warning("w"),
          new Join("::1"),
          new Start(List.of("::1", "127.0.0.1")),
          new Name(1, NameOperation.PUBLISH, "n", "p"),
          new Left(2, 3),
          new Waiting(4),
          new Failed(FAILURE),
          new Stop(FAILURE),
          new Lost(FAILURE),
          new RankStarted(1, 2),
          new RankEnded(2, 256),
          new Saving(1, true),
          new Release(3),
          new Abandoned(2),
          new LastLines(1, "a\né"),
          new Call(1, 2, -3, CallVerb.DATA, 1, "\0ÿ"),
          new Spawn(1, SPAWN),
          new Launch(new ProcessGroup(1, 4, List.of(1, 1, 0), SPAWN)),
          new Spawned(1, "no"),
          new InGroup(2, new Put("k", "v", 0)),
          new Done(),
          new End());

  private static Stream<Class<?>> kindsOf(Class<?> type) {
    return type.isSealed()
        ? Stream.of(type.getPermittedSubclasses()).flatMap(LinkCodecTest::kindsOf)
        : Stream.of(type);
  }

  @Test
  void everyKindOfMessageSurvivesTheWire() {
    assertThat(SAMPLES.stream().<Class<?>>map(Object::getClass))
        .containsAll(kindsOf(LinkMessage.class).toList());
    for (LinkMessage message : SAMPLES) {
      assertThat(LinkCodec.decode(ByteBuffer.wrap(LinkCodec.encode(message)))).isEqualTo(message);
    }
  }

  @Test
  void theBytesAreThoseThatReleasedAgentsSend() {
    assertThat(LinkCodec.encode(new Put("k", "v", 2)))
        .containsExactly(6, 0, 0, 0, 1, 'k', 0, 0, 0, 1, 'v', 0, 0, 0, 2);
  }

  @Test
  void ignoresFieldsOfALaterRelease() {
    byte[] longer = Arrays.copyOf(LinkCodec.encode(new BarrierIn(5)), 20);
    assertThat(LinkCodec.decode(ByteBuffer.wrap(longer))).isEqualTo(new BarrierIn(5));
  }

  @Test
  void damageIsOnlyEverAProtocolException() {
    Random random = new Random(1);
    int refused = 0;
    for (int i = 0; i < 20_000; i++) {
      byte[] bytes = LinkCodec.encode(SAMPLES.get(random.nextInt(SAMPLES.size())));
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
      try {
        LinkCodec.decode(ByteBuffer.wrap(bytes, 0, bytes.length - random.nextInt(2)));
      } catch (ProtocolException expected) {
        refused++;
      }
    }
    assertThat(refused).isBetween(10_000, 19_999);
  }
}
