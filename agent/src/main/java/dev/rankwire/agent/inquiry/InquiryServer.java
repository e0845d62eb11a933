package dev.rankwire.agent.inquiry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.agent.process.Descriptor;
import dev.rankwire.pmi.protocol.ByteSource;
import dev.rankwire.pmi.protocol.Inspection;
import dev.rankwire.pmi.protocol.ProtocolException;
import dev.rankwire.pmi.protocol.RankDump;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/**
 * Answers {@link InquiryClient}s. A request is one line on the agent's pipe: the path of a memfd of
 * the client's. The agent appends the answers there, and then {@link #END}. Or it is a rank's
 * number and an {@link Inspection}, which the agent hands on.
 */
public final class InquiryServer {
  /**
   * Clients find the pipe by an empty memfd whose name is this, the pipe's descriptor and the job.
   */
  static final String MARKER_PREFIX = "rankwire-desk-";

  static final String END = "\nend\n";

  /** How long a rank has to answer. */
  public static final Duration TIMEOUT = Duration.ofSeconds(10);

  private static final int MAX_QUESTION_BYTES = 128;

  /** A rank that can be asked. All of it happens on the event loop. */
  public interface Respondent {
    /** Its number, counted through all the job's process groups. */
    int number();

    /** A newer question replaces an older one. The reply may never come. */
    void ask(Consumer<RankDump> reply);

    void inspect(Inspection request);
  }

  private final String job;
  private final IntSupplier size;
  private final EventLoop loop;
  private final Supplier<List<Respondent>> ranks;

  public InquiryServer(
      String job, IntSupplier size, EventLoop loop, Supplier<List<Respondent>> ranks) {
    this.job = job;
    this.size = size;
    this.loop = loop;
    this.ranks = ranks;
  }

  /** The writing end stays open too, so that the pipe never ends. */
  public void open() {
    Descriptor.Pair pipe = Descriptor.pipe();
    var _ = Descriptor.memoryFile(MARKER_PREFIX + pipe.second().number() + " " + job, new byte[0]);
    Thread.ofPlatform().daemon().name("desk").start(() -> serve(pipe.first()));
  }

  private void serve(Descriptor pipe) {
    byte[] one = new byte[1];
    ByteSource source = () -> pipe.read(one, 0, 1) == 1 ? one[0] & 0xff : -1;
    while (true) {
      try {
        byte[] line = source.nextLine(MAX_QUESTION_BYTES);
        if (line == null) {
          return;
        }
        String path = new String(line, UTF_8);
        if (path.matches("/proc/[0-9]+/fd/[0-9]+")) {
          answer(Path.of(path));
        } else if (path.matches("[0-9]{1,8} .*")) {
          String[] parts = path.split(" ", 2);
          Inspection.parse(parts[1]).ifPresent(it -> forward(Integer.parseInt(parts[0]), it));
        }
      } catch (ProtocolException | IOException e) {
        // A malformed request, or the client has exited. Neither affects the job.
      } catch (InterruptedException e) {
        return;
      }
    }
  }

  /** Answers for a rank that cannot. The reply is short, and so is written whole. */
  public static void refuse(Inspection request, String reason) {
    Path file = Path.of(request.reply());
    try {
      if (isReply(file)) {
        Files.writeString(file, (char) Inspection.REFUSED + reason, StandardOpenOption.WRITE);
      }
    } catch (IOException e) {
      // The client has exited.
    }
  }

  private static boolean isReply(Path file) throws IOException {
    return Files.readSymbolicLink(file).toString().startsWith("/memfd:" + Inspection.REPLY_NAME);
  }

  private void forward(int number, Inspection request) {
    loop.postAndWait(
        () ->
            ranks.get().stream()
                .filter(rank -> rank.number() == number)
                .forEach(rank -> rank.inspect(request)));
  }

  private void answer(Path file) throws IOException, InterruptedException {
    if (!isReply(file)) {
      return;
    }
    try (OutputStream reply = Files.newOutputStream(file, StandardOpenOption.APPEND)) {
      Map<Integer, RankDump> answers = askAll();
      int ranksInJob = size.getAsInt();
      String lines =
          answers.entrySet().stream()
              .map(each -> new Answer(job, ranksInJob, each.getKey(), each.getValue()).encode())
              .collect(joining("\n"));
      reply.write((lines + END).getBytes(UTF_8));
    }
  }

  private Map<Integer, RankDump> askAll() throws InterruptedException {
    Map<Integer, RankDump> answers = new ConcurrentHashMap<>();
    Semaphore replies = new Semaphore(0);
    loop.postAndWait(
        () -> {
          for (Respondent rank : ranks.get()) {
            answers.put(rank.number(), RankDump.of(RankDump.State.SILENT));
            rank.ask(
                dump -> {
                  answers.put(rank.number(), dump);
                  replies.release();
                });
          }
        });
    var _ = replies.tryAcquire(answers.size(), TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
    return answers;
  }
}
