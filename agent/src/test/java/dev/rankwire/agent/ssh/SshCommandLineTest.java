package dev.rankwire.agent.ssh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.agent.ssh.SshCommandLine.Input;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SshCommandLineTest {
  private static SshCommandLine parse(String line) {
    return SshCommandLine.parse(List.of(line.split(" ")));
  }

  @ParameterizedTest
  @CsvSource({
    "w0 ls -n, PASSED_ON",
    "-x -o ConnectionAttempts=10 w0 ls -n, PASSED_ON",
    "-oStrictHostKeyChecking=no -qp 2222 -i key -l fred w0 ls -n, PASSED_ON",
    "root@w0 -p22 -T -- ls -n, PASSED_ON",
    "-qn -- w0 ls -n, LEFT_ALONE",
    "w0 -n ls -n, LEFT_ALONE",
    "-n -f w0 ls -n, LEFT_ALONE_IN_BACKGROUND"
  })
  void optionsAreSkippedButTheCommandsOwnAreKept(String line, Input input) {
    assertThat(parse(line)).isEqualTo(new SshCommandLine("w0", List.of("ls", "-n"), input, false));
  }

  @ParameterizedTest
  @CsvSource({
    "-q, usage",
    "w0 -p, -p needs a value",
    "-qN w0, no option -N",
    "-W a:1 w0, no option -W"
  })
  void whatCannotBeDoneIsRefused(String line, String reason) {
    assertThatThrownBy(() -> parse(line)).hasMessageContaining(reason);
  }
}
