package dev.rankwire.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DoctorCommandTest {
  @RegisterExtension final Workspace work = new Workspace();

  @Test
  void namesWhatIsMissingAndFails() throws Exception {
    Launch doctor =
        work.shell("RANKWIRE_VERBS_DEVICES=absent \"$RANKWIRE\" doctor").expectStatus(1);
    assertThat(doctor.output()).contains("Problem:", "RDMA does not work here.");
    assertThat(doctor.errors()).isEmpty();
  }
}
