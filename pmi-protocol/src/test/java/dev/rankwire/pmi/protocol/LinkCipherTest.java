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
  private final Hello hello = Handshake.hello(new AttemptId("uid", 1), 1);
  private final Challenge challenge = Handshake.challenge(hello, SHAPE);
  private final LinkCipher sender = cipher(credential, challenge, Side.CALLER);

  private LinkCipher cipher(Credential held, Challenge answer, Side side) {
    return new Handshake(held, hello, answer, new byte[0]).cipherOf(side);
  }

  private LinkCipher receiver() {
    return cipher(credential, challenge, Side.CALLER);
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
    assertRefuses(cipher(Credential.generate(), challenge, Side.CALLER), encrypted);
    assertRefuses(cipher(credential, Handshake.challenge(hello, SHAPE), Side.CALLER), encrypted);
    assertRefuses(cipher(credential, challenge, Side.ANSWERER), encrypted);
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
