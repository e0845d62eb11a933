package dev.rankwire.e2e;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The kills of {@link SurvivalTest}, in the Soft-RoCE guest. */
@Tag("softroce")
class SurvivalOverVerbsTest {
  @Test
  void survivorsOfKillsInACollectiveAndInAnAgreementShrinkAndFinish() {
    SurvivalTest.compile();
    SurvivalTest.checkKills(
        Command.of("bin/softroce")
            .with(SurvivalTest.JOB.split(" "))
            .with("kill")
            .env("RANKWIRE_TRANSPORTS", "verbs")
            .env("RANKWIRE_WAIT", "sleep")
            .run());
  }
}
