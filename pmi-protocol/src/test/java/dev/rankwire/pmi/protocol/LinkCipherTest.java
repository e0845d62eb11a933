package dev.rankwire.pmi.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.pmi.protocol.Handshake.Side;
import dev.rankwire.pmi.protocol.LinkMessage.Challenge;
import dev.rankwire.pmi.protocol.LinkMessage.Hello;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class LinkCipherTest {
  private static final JobShape SHAPE = new JobShape(2, 1);
  private static final byte[] MESSAGE = "mpirun ./solve".getBytes(ISO_8859_1);

  private final Credential credential = Credential.generate();
  private final KeyShare callers = new KeyShare();
  private final KeyShare answerers = new KeyShare();
  private final Hello hello = callers.addTo(Handshake.hello(new AttemptId("uid", 1), 1));
  private final Challenge challenge = answerers.addTo(Handshake.challenge(hello, SHAPE));
  private final Handshake handshake = handshake(credential, challenge);
  private final LinkCipher sender = handshake.ciphers(Side.CALLER, callers).outgoing();

  private Handshake handshake(Credential held, Challenge answer) {
    return new Handshake(held, hello, answer, new byte[0]);
  }

  private LinkCipher receiver() {
    return handshake.ciphers(Side.ANSWERER, answerers).incoming();
  }

  private static void assertRefuses(LinkCipher cipher, byte[] bytes) {
    assertThatThrownBy(() -> cipher.decrypt(bytes)).isInstanceOf(ProtocolException.class);
  }

  @Test
  void theSameMessageNeverLooksTheSameAndOnlyTheOtherEndReadsIt() {
    byte[] first = sender.encrypt(MESSAGE);
    byte[] second = sender.encrypt(MESSAGE);
    assertThat(first).hasSize(MESSAGE.length + LinkCipher.TAG_BYTES);
    assertThat(new String(first, ISO_8859_1)).doesNotContain("mpirun");
    assertThat(Arrays.copyOf(first, MESSAGE.length))
        .isNotEqualTo(Arrays.copyOf(second, MESSAGE.length));

    LinkCipher receiver = receiver();
    assertThat(List.of(receiver.decrypt(first), receiver.decrypt(second))).containsOnly(MESSAGE);
  }

  @Test
  void aMessageIsWorthlessInAnotherAttemptConnectionOrDirection() {
    byte[] encrypted = sender.encrypt(MESSAGE);
    Challenge later = answerers.addTo(Handshake.challenge(hello, SHAPE));
    for (Handshake other :
        List.of(handshake(Credential.generate(), challenge), handshake(credential, later))) {
      assertRefuses(other.ciphers(Side.ANSWERER, answerers).incoming(), encrypted);
    }
    assertRefuses(handshake.ciphers(Side.CALLER, callers).incoming(), encrypted);
  }

  @Test
  void theCredentialAndARecordingAreNotEnoughToReadIt() {
    assertRefuses(
        handshake.ciphers(Side.ANSWERER, new KeyShare()).incoming(), sender.encrypt(MESSAGE));
  }

  @Test
  void anEndWithNoSoundKeyShareIsRefused() {
    String sound = challenge.nonce();
    String zeroKey = sound.substring(0, sound.length() - 64) + "0".repeat(64);
    for (String nonce : List.of(Handshake.challenge(hello, SHAPE).nonce(), "", "a b", zeroKey)) {
      Handshake answered = handshake(credential, new Challenge(1, nonce));
      assertThatThrownBy(() -> answered.ciphers(Side.CALLER, callers))
          .isInstanceOf(ProtocolException.class)
          .hasMessageContaining("offers no key");
    }
  }

  @Test
  void aMessageThatIsRepeatedOrComesEarlyIsRefused() {
    byte[] first = sender.encrypt(MESSAGE);
    assertRefuses(receiver(), sender.encrypt(MESSAGE));
    LinkCipher receiver = receiver();
    assertThat(receiver.decrypt(first)).isEqualTo(MESSAGE);
    assertRefuses(receiver, first);
  }

  @Test
  void aMessageThatIsAlteredOrCutShortAnywhereIsRefused() {
    byte[] encrypted = sender.encrypt(MESSAGE);
    for (int at = 0; at < encrypted.length; at++) {
      byte[] altered = encrypted.clone();
      altered[at] ^= 1;
      assertRefuses(receiver(), altered);
      assertRefuses(receiver(), Arrays.copyOf(encrypted, at));
    }
  }
}
