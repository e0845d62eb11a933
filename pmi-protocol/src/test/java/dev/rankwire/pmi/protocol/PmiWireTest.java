package dev.rankwire.pmi.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class PmiWireTest {
  private static ByteSource source(String text) {
    return new ByteArrayInputStream(text.getBytes(ISO_8859_1))::read;
  }

  @Test
  void readsVersionOneWithEqualsSignsInValuesAndSpareSpaces() {
    ByteSource source = source("cmd=put  kvsname=k key=a value=x=y \ncmd=finalize\n");
    assertThat(PmiWire.V1.read(source))
        .isEqualTo(new PmiMessage("put", Map.of("kvsname", "k", "key", "a", "value", "x=y")));
    assertThat(PmiWire.V1.read(source)).isEqualTo(PmiMessage.of("finalize"));
    assertThat(PmiWire.V1.read(source)).isNull();
  }

  @Test
  void readsACommandOfSeveralLines() {
    assertThat(PmiWire.V1.read(source("mcmd=spawn\nnprocs=2\narg1=two words\nendcmd\n")))
        .isEqualTo(new PmiMessage("spawn", Map.of("nprocs", "2", "arg1", "two words")));
  }

  @Test
  void versionTwoCountsItsBytesAndDoublesSemicolons() {
    PmiMessage message = PmiMessage.of("kvs-put").with("value", "a;b c;");
    String wire = "27    cmd=kvs-put;value=a;;b c;;;";
    assertThat(new String(PmiWire.V2.encode(message), ISO_8859_1)).isEqualTo(wire);
    assertThat(PmiWire.V2.read(source(wire))).isEqualTo(message);
    assertThat(PmiWire.V2.read(source("     6cmd=x;"))).isEqualTo(PmiMessage.of("x"));
  }

  @ParameterizedTest
  @CsvSource({
    "V1,cmd=init",
    "V2,999999cmd=x;",
    "V2,-1    cmd=x;",
    "V2,20    cmd=x;",
    "V2,4     a=b;"
  })
  void refusesWhatIsCutShortOrMalformed(PmiWire wire, String text) {
    assertThatThrownBy(() -> wire.read(source(text))).isInstanceOf(ProtocolException.class);
  }

  @ParameterizedTest
  @EnumSource
  void stopsReadingAnEndlessMessage(PmiWire wire) {
    assertThatThrownBy(() -> wire.read(() -> '9')).isInstanceOf(ProtocolException.class);
  }

  @Test
  void aControlMessageStaysOneLine() {
    ControlMessage sent = new ControlMessage(ControlMessage.Verb.ABORT, -3, "naïve\nsecond line");
    assertThat(ControlMessage.read(new ByteArrayInputStream(sent.encode())::read))
        .isEqualTo(new ControlMessage(ControlMessage.Verb.ABORT, -3, "naïve second line"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"ABORT\n", "ABORT x y\n", "DANCE 1 y\n"})
  void refusesABadControlMessage(String text) {
    assertThatThrownBy(() -> ControlMessage.read(source(text)))
        .isInstanceOf(ProtocolException.class);
  }
}
