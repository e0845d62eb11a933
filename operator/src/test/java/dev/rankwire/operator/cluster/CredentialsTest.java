package dev.rankwire.operator.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.pmi.protocol.AttemptId;
import dev.rankwire.pmi.protocol.Credential;
import org.junit.jupiter.api.Test;

class CredentialsTest {
  private final Credentials credentials =
      new Credentials(Credential.parse("0123456789abcdef".repeat(4)));

  private String of(String job, int attempt) {
    return credentials.of(new AttemptId(job, attempt)).text();
  }

  /** Running jobs hold what an earlier release derived. This is OpenSSL's HMAC of "job/7". */
  @Test
  void everyReleaseDerivesTheSameCredential() {
    assertThat(of("job", 7))
        .isEqualTo("e2f7657f2dd4ffc61ae03977a4e35787a6c6b92c1a4be8d6619505a69ea922e8");
  }

  @Test
  void noOtherJobOrAttemptHasIt() {
    assertThat(of("job", 7)).isNotIn(of("job", 8), of("other", 7));
  }
}
