package dev.rankwire.pmi.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.pmi.protocol.Handshake.Side;
import dev.rankwire.pmi.protocol.LinkMessage.Challenge;
import dev.rankwire.pmi.protocol.LinkMessage.Hello;
import dev.rankwire.pmi.protocol.LinkMessage.Ping;
import java.util.List;
import org.junit.jupiter.api.Test;

class HandshakeTest {
  private static final JobShape SHAPE = new JobShape(2, 1);
  private static final byte[] BINDING = {1, 2, 3};

  private final Credential credential = Credential.generate();
  private final Hello hello = Handshake.hello(new AttemptId("uid", 1), 1);
  private final Challenge challenge = Handshake.challenge(hello, SHAPE);
  private final Handshake answerer = new Handshake(credential, hello, challenge, BINDING);

  @Test
  void bothEndsComputeTheSameProofFromACredentialThatWasSavedWithANewline() {
    Handshake caller =
        new Handshake(Credential.parse(credential.text() + "\r\n"), hello, challenge, BINDING);
    assertThat(caller.proofOf(Side.CALLER)).isEqualTo(answerer.proofOf(Side.CALLER));
  }

  @Test
  void aProofIsWorthlessAnywhereElse() {
    Hello otherAttempt = new Hello(1, new AttemptId("uid", 2), 1, hello.nonce());
    List<LinkMessage> wrong =
        List.of(
            new Handshake(Credential.generate(), hello, challenge, BINDING).proofOf(Side.CALLER),
            new Handshake(credential, otherAttempt, challenge, BINDING).proofOf(Side.CALLER),
            new Handshake(credential, hello, Handshake.challenge(hello, SHAPE), BINDING)
                .proofOf(Side.CALLER),
            new Handshake(credential, hello, challenge, new byte[] {9}).proofOf(Side.CALLER),
            answerer.proofOf(Side.ANSWERER),
            new Ping());
    for (LinkMessage proof : wrong) {
      assertThatThrownBy(() -> answerer.verify(Side.CALLER, proof))
          .isInstanceOf(ProtocolException.class);
    }
  }

  @Test
  void aNewerCallerIsAnsweredInThisVersion() {
    Hello newer = new Hello(Handshake.VERSION + 1, hello.attempt(), 0, "nonce");
    assertThat(Handshake.challenge(newer, SHAPE).version()).isEqualTo(Handshake.VERSION);
  }

  @Test
  void aPodOutsideTheJobIsRefused() {
    assertThatThrownBy(() -> Handshake.challenge(Handshake.hello(hello.attempt(), 2), SHAPE))
        .hasMessageContaining("no pod 2");
  }
}
