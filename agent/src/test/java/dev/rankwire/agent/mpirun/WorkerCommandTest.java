package dev.rankwire.agent.mpirun;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkerCommandTest {
  @ParameterizedTest
  @CsvSource({
    "mkdir /run/sshd && /usr/sbin/sshd -De, mkdir /run/sshd && /own/sshd -De, true",
    "service ssh start; sleep 9, /own/sshd; sleep 9, true",
    "/sbin/sshd; /usr/bin/sshd; /usr/local/sbin/sshd, /own/sshd; /own/sshd; /own/sshd, true",
    "/etc/init.d/ssh restart, /own/sshd, true",
    "prepare; exec sshd -D, prepare; exec sshd -D, true",
    "echo no sshd here; sleep 9, echo no sshd here; sleep 9, false",
    "/opt/usr/sbin/sshd; /usr/sbin/sshd-keygen, /opt/usr/sbin/sshd; /usr/sbin/sshd-keygen, false"
  })
  void sshdIsReplacedAndAwaited(String script, String replaced, boolean awaited) {
    WorkerCommand command = new WorkerCommand(List.of("sh", "-c", script));
    assertThat(command.withStandIn(Path.of("/own/sshd"))).containsExactly("sh", "-c", replaced);
    assertThat(command.startsSshd()).isEqualTo(awaited);
    assertThat(command.isOnlySshd()).isFalse();
  }
}
