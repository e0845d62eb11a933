package dev.rankwire.agent.inquiry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.agent.process.Descriptor;
import dev.rankwire.pmi.protocol.Inspection;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Asks one agent for its ranks' dumps. {@code rankwire why} also runs it as a program inside a
 * job's pod, where it prints the answers of every agent, or of the one job that its argument names.
 *
 * @param job empty for an agent of the first release
 */
public record InquiryClient(ProcessHandle agent, Path pipe, String job) {
  private static final Pattern MARKER =
      Pattern.compile("/memfd:" + InquiryServer.MARKER_PREFIX + "([0-9]+)(?: ([^ (]+))?( .*)?");
  private static final Duration TIMEOUT = InquiryServer.TIMEOUT.multipliedBy(3);
  private static final Duration PAUSE = Duration.ofMillis(20);

  public static void main(String[] args) throws InterruptedException {
    for (Answer answer : askAll(args.length == 0 ? find() : find(args[0]))) {
      System.out.writeBytes((answer.encode() + "\n").getBytes(UTF_8));
    }
    System.out.flush();
  }

  /** The agents that this user may ask, less those in other containers. */
  public static List<InquiryClient> find() {
    return ProcessHandle.allProcesses().flatMap(process -> at(process).stream()).toList();
  }

  /** Another job's agent may be stopped, and asking it would then take the whole time-out. */
  private static List<InquiryClient> find(String job) {
    return find().stream().filter(client -> client.job.equals(job)).toList();
  }

  /** Asks all at once. An agent that has gone or is stopped gives no answers. */
  public static List<Answer> askAll(List<InquiryClient> agents) throws InterruptedException {
    Map<InquiryClient, Path> replies = new LinkedHashMap<>();
    for (InquiryClient each : agents) {
      String reply = Descriptor.memoryFile(Inspection.REPLY_NAME, new byte[0]);
      try {
        Files.writeString(each.pipe, reply + "\n", StandardOpenOption.WRITE);
        replies.put(each, Path.of(reply));
      } catch (IOException gone) {
        // Its job has just ended.
      }
    }
    List<Answer> answers = new ArrayList<>();
    long deadline = System.nanoTime() + TIMEOUT.toNanos();
    for (Map.Entry<InquiryClient, Path> each : replies.entrySet()) {
      answers.addAll(each.getKey().await(each.getValue(), deadline));
    }
    return answers;
  }

  public void forward(int rank, Inspection request) throws IOException {
    Files.writeString(pipe, rank + " " + request.encode() + "\n", StandardOpenOption.WRITE);
  }

  private List<Answer> await(Path reply, long deadline) throws InterruptedException {
    try {
      while (true) {
        String text = new String(Files.readAllBytes(reply), UTF_8);
        if (text.endsWith(InquiryServer.END)) {
          return Answer.parseAll(text);
        } else if (!agent.isAlive() || System.nanoTime() - deadline > 0) {
          return List.of();
        }
        Thread.sleep(PAUSE);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A pod's containers may share their processes, and with hostPID so do a node's pods. */
  public static boolean isInThisContainer(ProcessHandle process) {
    return Stream.of("/ns/pid", "/ns/mnt")
        .allMatch(
            namespace ->
                linkOf(Path.of("/proc/" + process.pid() + namespace))
                    .equals(linkOf(Path.of("/proc/self" + namespace))));
  }

  /** Empty if that process is no agent with ranks. */
  public static Optional<InquiryClient> at(ProcessHandle process) {
    if (!isInThisContainer(process)) {
      return Optional.empty();
    }
    Path folder = Path.of("/proc/" + process.pid());
    try (Stream<Path> descriptors = Files.list(folder.resolve("fd"))) {
      return descriptors
          .map(descriptor -> MARKER.matcher(linkOf(descriptor)))
          .filter(Matcher::matches)
          .map(
              sign ->
                  new InquiryClient(
                      process,
                      folder.resolve("fd/" + sign.group(1)),
                      Objects.requireNonNullElse(sign.group(2), "")))
          .filter(client -> linkOf(client.pipe).startsWith("pipe:"))
          .findFirst();
    } catch (IOException | UncheckedIOException goneOrNotOurs) {
      return Optional.empty();
    }
  }

  private static String linkOf(Path link) {
    try {
      return Files.readSymbolicLink(link).toString();
    } catch (IOException goneOrNotOurs) {
      return "";
    }
  }
}
