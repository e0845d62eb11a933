package dev.rankwire.pmi.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.pmi.protocol.SpawnRequest.Program;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SpawnWireTest {
  private static final SpawnRequest REQUEST =
      new SpawnRequest(
          List.of(
              new Program(List.of("a", "x=1; y", "two\nlines"), 2, Map.of("wdir", "/tmp")),
              new Program(List.of("b", ""), 1, Map.of())),
          Map.of("port", "p"));

  @Test
  void versionOneHasAPartForEachProgram() {
    ByteSource source = new ByteArrayInputStream(SpawnWire.encodeV1(REQUEST))::read;
    List<PmiMessage> parts = List.of(PmiWire.V1.read(source), PmiWire.V1.read(source));
    assertThat(SpawnWire.decodeV1(parts)).isEqualTo(REQUEST);
    assertThat(PmiWire.V1.read(source)).isNull();
  }

  @Test
  void versionTwoRepeatsItsFieldsForEachProgram() {
    String body =
        "cmd=spawn;ncmds=2;preputcount=1;ppkey0=port;ppval0=p;subcmd=a;maxprocs=2;argc=2;"
            + "argv0=x=1;; y;argv1=two\nlines;infokeycount=1;infokey0=wdir;infoval0=/tmp;"
            + "subcmd=b;maxprocs=1;argc=1;argv0=;infokeycount=0;";
    byte[] bytes = "%-6d%s".formatted(body.length(), body).getBytes(ISO_8859_1);
    PmiMessage message = PmiWire.V2.read(new ByteArrayInputStream(bytes)::read);
    assertThat(SpawnWire.decodeV2(message)).isEqualTo(REQUEST);
    assertThatThrownBy(() -> SpawnWire.decodeV2(message.with("ncmds", Integer.MAX_VALUE)))
        .isInstanceOf(ProtocolException.class);
  }

  @Test
  void aRequestBeyondALimitSaysWhich() {
    assertThat(REQUEST.obstacle()).isEmpty();
    assertThat(obstacleOf("x", Integer.MAX_VALUE)).contains("1 to 16384 processes");
    assertThat(obstacleOf("x", -1)).contains("negative");
    assertThat(obstacleOf("x\0", 1)).contains("NUL");
    assertThat(obstacleOf("x".repeat(SpawnRequest.MAX_BYTES / 2), 1)).contains("48 KiB");
  }

  private static String obstacleOf(String command, int ranks) {
    Program program = new Program(List.of(command), ranks, Map.of());
    return new SpawnRequest(List.of(program, program), Map.of()).obstacle();
  }
}
