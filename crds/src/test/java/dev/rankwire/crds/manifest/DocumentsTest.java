package dev.rankwire.crds.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.crds.InvalidJobException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The expected values are those that kubectl 1.34 gives. */
class DocumentsTest {
  private static String json(String yaml) {
    return Documents.parse(yaml.getBytes(UTF_8)).getFirst().toString();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          [y, N, on, Off, yEs, 'y']           | [true,false,true,false,"yEs","y"]
          [~, Null, nil]                      | [null,null,"nil"]
          [010, 0o10, 0x1F, -0b11, 1_000, +7] | [8,8,31,-3,1000,7]
          [08, 1e3, .5, 1., 1.2.3, 1e999]     | [8,1000.0,0.5,1.0,"1.2.3","1e999"]
          [2026-01-31, 12:30, 0x, _1, -, =]   | ["2026-01-31","12:30","0x","_1","-","="]
          [--, '[a-]', -]                     | ["--","[a-]","-"]
          [!!str 1, !!int '2', !mine y]       | ["1",2,"y"]
          {y: 1, 0x10: 2, a: 3, a: 4}         | {"true":1,"16":2,"a":4}
          {a: 1, <<: {a: 2, b: 2}, b: 3}      | {"a":2,"b":3}
          {<<: [{a: 1}, {a: 2}], '<<': 3}     | {"a":1,"<<":3}
          [&x {a: 1}, *x, &x 2, *x]           | [{"a":1},{"a":1},2,2]
          {"a":"\\/\\ud83d\\ude00"}           | {"a":"/😀"}
          """)
  void valuesMeanWhatTheyMeanToKubectl(String yaml, String json) {
    assertThat(json(yaml)).isEqualTo(json);
  }

  @Test
  void aTabSeparatesButDoesNotIndent() {
    assertThat(json("a:\t1\t# one\nb: x\t\nc: [1,\t\t2]\t\nd: x\ty\n"))
        .isEqualTo("{\"a\":1,\"b\":\"x\",\"c\":[1,2],\"d\":\"x\\ty\"}");
    assertThatThrownBy(() -> json("a:\n\tb: 1\n")).hasMessageContaining("line 2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {[a]: 1}   | line 1: a key must be a string
          {~: 1}     | line 1: a key must be a string
          {<<: [1]}  | line 1: << needs a mapping
          [*a]       | line 1: *a must come after
          a: &a [*a] | line 1: *a must come after
          """)
  void whatJsonCannotHoldIsRefused(String yaml, String message) {
    assertThatThrownBy(() -> json(yaml))
        .isInstanceOf(InvalidJobException.class)
        .hasMessageStartingWith(message);
  }

  static Stream<String> bombs() {
    return Stream.of(
        tenfold("[x]", "[%s]") + "b: *a12",
        tenfold("[x]", "[%s]") + "? *a12\n: 1",
        tenfold("{k: v}", "{k: {<<: [%s]}, l: [%1$s]}"),
        "a: &a " + "x".repeat(1 << 20) + "\nb: [" + "*a,".repeat(20) + "]",
        "[".repeat(1 << 20),
        "- ".repeat(1 << 20));
  }

  private static String tenfold(String first, String next) {
    return IntStream.range(0, 12)
        .mapToObj(
            i -> "a%d: &a%1$d %s\n".formatted(i + 1, next.formatted(("*a" + i + ",").repeat(10))))
        .collect(Collectors.joining("", "a0: &a0 " + first + "\n", ""));
  }

  @ParameterizedTest(name = "bomb {index}")
  @MethodSource("bombs")
  void aSmallFileCannotStandForAHugeOne(String yaml) {
    assertThatThrownBy(() -> json(yaml))
        .isInstanceOf(InvalidJobException.class)
        .hasMessageContaining("once its aliases are expanded");
  }
}
