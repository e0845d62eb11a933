package dev.rankwire.pmi.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.pmi.protocol.PmixMessage.Proc;
import dev.rankwire.pmi.protocol.PmixMessage.Request;
import java.io.ByteArrayInputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PmixCodecTest {
  private static final Proc PROC = new Proc(3, Proc.WILDCARD);
  private static final String BYTES = "\0\n\377 ";

  static List<PmixMessage> messages() {
    return List.of(
        new PmixMessage.Namespace(
            1, 9, List.of(0, 300), List.of(new PmixMessage.LocalRank(1, 2, 3, "4,5"))),
        new PmixMessage.Registered(65535),
        new PmixMessage.Committed(PROC, BYTES),
        new PmixMessage.Aborted(PROC, -1),
        new PmixMessage.Reply(7, PmixMessage.Status.TIMEOUT, 0xffff_ffffL, BYTES),
        new Request(1, new PmixMessage.Initialize(PROC)),
        new Request(2, new PmixMessage.Finalize(PROC)),
        new Request(
            3, new PmixMessage.Fence("n", List.of(PROC), PmixMessage.Collection.OPTIONAL, BYTES)),
        new Request(4, new PmixMessage.DirectModex(PROC, 5)),
        new Request(5, new PmixMessage.Publish("n", BYTES, true)),
        new Request(6, new PmixMessage.Lookup("n", true, 600)),
        new Request(7, new PmixMessage.Unpublish("n")),
        new Request(
            8,
            new PmixMessage.Spawn(
                PROC, List.of(new SpawnRequest.Program(List.of("a", ""), 2, Map.of("k", "v"))))));
  }

  private static @Nullable PmixMessage read(byte[] bytes) {
    return PmixCodec.read(new ByteArrayInputStream(bytes)::read);
  }

  @ParameterizedTest
  @MethodSource("messages")
  void aMessageArrivesWholeOrIsRefused(PmixMessage message) {
    byte[] bytes = PmixCodec.encode(message);
    assertThat(read(bytes)).isEqualTo(message);
    for (int length = 1; length < bytes.length; length++) {
      byte[] cut = Arrays.copyOf(bytes, length);
      assertThatThrownBy(() -> read(cut)).isInstanceOf(ProtocolException.class);
    }
  }

  @Test
  void aLengthPastTheLimitIsRefusedAtOnce() {
    byte[] bytes = PmixCodec.encode(new PmixMessage.Committed(PROC, ""));
    bytes[bytes.length - Integer.BYTES] = 0x7f;
    assertThatThrownBy(() -> read(bytes)).hasMessage("a field is longer than 64 MiB");
  }
}
