package dev.rankwire.agent.mpiexec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MpjrunLineTest {
  private static MpjrunLine parse(String line) {
    return new MpjrunLine(List.of(line.split(" ")), "/here");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          A                                  | -np 8 -- java -cp /here MAIN A
          -np 2 -Xmx1g -cp a.jar A -x -h     | -np 2 -- java -Xmx1g -cp a.jar:/here MAIN A -x -h
          A one -np 3 two                    | -np 3 -- java -cp /here MAIN A one two
          -wdir w -jar a.jar -jar b          | -wdir w -np 8 -- java -cp /here MAIN -jar /here/a.jar -jar b
          -dev niodev -dport 1 -psl 2 -src A | -np 8 -- java -Drankwire.mpj.device=niodev -cp /here MAIN A
          --add-opens m/p=n --class-path c A | -np 8 -- java --add-opens m/p=n -cp c:/here MAIN A
          -profile --timeout 5 A             | --profile --timeout 5 -np 8 -- java -cp /here MAIN A
          """)
  void becomesALineOfMpiexec(String line, String expected) {
    assertThat(String.join(" ", parse(line).mpiexecWords(8, "")))
        .isEqualTo(expected.replace("MAIN", "dev.rankwire.mpj.Main"));
  }

  @Test
  void inAJobItFillsTheSlotsAndKeepsTheClassPath() {
    assertThat(parse("A").mpiexecWords(0, "lib/*")).startsWith("--", "java", "-cp", "/here:lib/*");
  }

  @ParameterizedTest
  @CsvSource({
    "-np 2, no class",
    "A -np, needs a value",
    "-dev gm A, niodev",
    "-yarn A, submit --mpj",
    "-debug 8000 A, rankwire debug",
    "A :, colon"
  })
  void refuses(String line, String reason) {
    assertThatThrownBy(() -> parse(line))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining(reason);
  }
}
