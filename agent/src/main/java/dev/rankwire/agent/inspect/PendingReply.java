package dev.rankwire.agent.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.agent.inquiry.InquiryClient;
import dev.rankwire.agent.inquiry.InquiryServer;
import dev.rankwire.agent.process.Descriptor;
import dev.rankwire.pmi.protocol.Inspection;
import dev.rankwire.pmi.protocol.Inspection.Subject;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** An {@link Inspection} that has been sent to a rank. */
final class PendingReply {
  private static final Duration PAUSE = Duration.ofMillis(50);

  /** Beyond the time that is measured. {@code top} must go on without a rank that is stopped. */
  private static final Duration ACTIVITY_TIMEOUT = Duration.ofSeconds(3);

  private static final Duration TIMEOUT = Duration.ofSeconds(40);

  private final RankProcess rank;
  private final Inspection request;
  private final long deadline;

  PendingReply(RankProcess rank, Subject subject, int seconds) throws IOException {
    this.rank = rank;
    String file = Descriptor.memoryFile(Inspection.REPLY_NAME, new byte[] {Inspection.PENDING});
    request = new Inspection(subject, seconds, file);
    Duration timeout = subject == Subject.ACTIVITY ? ACTIVITY_TIMEOUT : TIMEOUT;
    deadline = System.nanoTime() + timeout.plusSeconds(seconds).toNanos();
    Optional<InquiryClient> agent = rank.agent();
    if (agent.isPresent()) {
      agent.get().forward(rank.rank(), request);
    } else {
      InquiryServer.refuse(
          request,
          "was started by another mpirun, and only Java ranks that Rankwire starts can show that."
              + " top and exec work for any rank");
    }
  }

  /** Waits for the answer, which the caller closes. It may be called once. */
  InputStream await() throws IOException, InterruptedException {
    Path file = Path.of(request.reply());
    while (outcome() == Inspection.PENDING) {
      // The file stays open, so that a late reply cannot land in another request's.
      if (!rank.family().getFirst().isAlive()) {
        throw new Refusal(rank.rank(), "ended before it answered");
      } else if (System.nanoTime() - deadline > 0) {
        throw new Refusal(rank.rank(), "did not answer. It is stopped, or in a long pause");
      }
      Thread.sleep(PAUSE);
    }
    InputStream reply = Files.newInputStream(file);
    new Descriptor(Integer.parseInt(file.getFileName().toString())).close();
    if (reply.read() == Inspection.ANSWERED) {
      return reply;
    }
    try (reply) {
      throw new Refusal(rank.rank(), new String(reply.readAllBytes(), UTF_8));
    }
  }

  String awaitText() throws IOException, InterruptedException {
    try (InputStream reply = await()) {
      return new String(reply.readAllBytes(), UTF_8);
    }
  }

  private int outcome() throws IOException {
    try (InputStream reply = new FileInputStream(request.reply())) {
      return reply.read();
    }
  }
}
