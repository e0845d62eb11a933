package dev.rankwire.pmi.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.pmi.protocol.AttemptId;
import dev.rankwire.pmi.protocol.Credential;
import dev.rankwire.pmi.protocol.Failure;
import dev.rankwire.pmi.protocol.Handshake;
import dev.rankwire.pmi.protocol.JobShape;
import dev.rankwire.pmi.protocol.PodOutcome;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Plays each version's conversation to today's server. The agent's side uses nothing of today's
 * codec or handshake, so a change that would strand the agents of a running job fails here.
 */
class EarlierAgentsTest {
  private static final HexFormat HEX = HexFormat.of();
  private static final AttemptId ATTEMPT = new AttemptId("job", 7);
  private static final String CREDENTIAL = "0123456789abcdef".repeat(4);

  static IntStream versions() {
    return IntStream.rangeClosed(1, Handshake.VERSION);
  }

  @ParameterizedTest
  @MethodSource("versions")
  void theServerAnswersWithTheSameBytesAndLearnsTheSame(int version) throws Exception {
    AttemptSpec spec = new AttemptSpec(new JobShape(1, 2), Credential.parse(CREDENTIAL));
    try (PmiServer server =
            PmiServer.start(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                id -> Optional.of(spec).filter(_ -> id.equals(ATTEMPT)),
                (_, _) -> {});
        Caller agent = new Caller(server.port())) {
      String hello = "";
      for (String line : conversation(version)) {
        String bytes = line.substring(line.indexOf(' ')).replace(" ", "");
        switch (line.substring(0, line.indexOf(' '))) {
          case "hello" -> {
            hello = bytes;
            send(agent, bytes);
          }
          case "challenge" -> prove(agent, hello, bytes);
          case "end" -> server.end(ATTEMPT);
          case ">" -> send(agent, bytes);
          default -> assertThat(receive(agent)).isEqualTo(bytes);
        }
      }

      AttemptProgress progress = server.progress(ATTEMPT);
      assertThat(progress.ranksStarted()).isTrue();
      assertThat(progress.transports()).containsExactly("tcp");
      assertThat(progress.warnings()).containsExactly("rank 0: no device");
      assertThat(progress.failure())
          .isEqualTo(new Failure(Failure.Kind.EXITED, 0, 1, 3, "exited with status 3"));
      assertThat(progress.hasStopped(0)).isEqualTo(version >= 2);

      // An agent that would not understand is sent nothing.
      if (version == 1) {
        server.end(ATTEMPT);
        agent.expectEnd();
      }
    }
  }

  @Test
  void theFirstReleasesTerminationMessageIsUnderstood() {
    PodOutcome outcome =
        PodOutcome.parse(
                """
                rankwire-outcome: 1
                kind: TERMINATED
                pod: 1
                rank: -1
                status: 143
                cause: was told to stop
                first-failure: true
                termination-requested: true
                transport: tcp
                warning: no device
                output: saved
                """)
            .orElseThrow();

    assertThat(outcome.failure())
        .isEqualTo(new Failure(Failure.Kind.TERMINATED, 1, -1, 143, "was told to stop"));
    assertThat(outcome.firstFailure() && outcome.terminationRequested()).isTrue();
    assertThat(List.of(outcome.transports(), outcome.warnings(), outcome.lastOutput()))
        .containsExactly(List.of("tcp"), List.of("no device"), List.of("saved"));
  }

  private static List<String> conversation(int version) throws IOException {
    String name = "/version-" + version + ".txt";
    try (InputStream file = EarlierAgentsTest.class.getResourceAsStream(name)) {
      assertThat(file).as(name).isNotNull();
      return new String(file.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isEmpty() && !line.startsWith("#"))
          .toList();
    }
  }

  private static void prove(Caller agent, String hello, String challengeStart) throws Exception {
    String challenge = receive(agent);
    assertThat(challenge).startsWith(challengeStart).hasSize(challengeStart.length() + 64);
    byte[] binding =
        agent.session().exportKeyingMaterialData("EXPORTER-Channel-Binding", new byte[0], 32);
    byte[] transcript = HEX.parseHex(hello + challenge + HEX.formatHex(binding));
    send(agent, proof("CALLER", transcript));
    assertThat(receive(agent)).isEqualTo(proof("ANSWERER", transcript));
  }

  private static String proof(String side, byte[] transcript) throws Exception {
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(CREDENTIAL.getBytes(UTF_8), "HmacSHA256"));
    mac.update(side.getBytes(UTF_8));
    return "0300000040" + HEX.formatHex(HEX.formatHex(mac.doFinal(transcript)).getBytes(UTF_8));
  }

  private static void send(Caller agent, String bytes) throws IOException {
    agent.out.write(HEX.parseHex(HEX.toHexDigits(bytes.length() / 2) + bytes));
  }

  private static String receive(Caller agent) throws IOException {
    return HEX.formatHex(agent.receiveBytes());
  }
}
