package dev.rankwire.agent.mpirun;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccountTest {
  private static final List<String> PASSWD =
      List.of(
          "# short",
          "mpi:x:1000:7::/home/mpi:/bin/sh",
          "nobody:x:65534:7::/none:/usr/sbin/nologin");

  @ParameterizedTest
  @CsvSource({
    "1000, mpi, /home/mpi, /bin/sh",
    "65534, nobody, /none, /bin/bash",
    "7, 7, /, /bin/bash"
  })
  void everyUserIdGetsAShellThatRunsCommands(String id, String name, String home, String shell) {
    assertThat(Account.find(id, PASSWD)).isEqualTo(new Account(name, home, shell));
  }
}
