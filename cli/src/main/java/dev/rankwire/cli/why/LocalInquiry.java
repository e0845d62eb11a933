package dev.rankwire.cli.why;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.agent.inquiry.Answer;
import dev.rankwire.agent.inquiry.Inquiry;
import dev.rankwire.agent.inquiry.InquiryClient;
import dev.rankwire.cli.CommandException;
import dev.rankwire.pmi.protocol.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Asks a job on this machine.
 *
 * @param command the process of its {@code rankwire run} or {@code rankwire mpiexec}
 */
public record LocalInquiry(ProcessHandle command, List<InquiryClient> agents) implements Inquiry {
  private static final int MAX_TITLE_LENGTH = 80;

  /** This user's jobs, or those under one process. Throws {@link CommandException} for none. */
  public static List<LocalInquiry> find(@Nullable Long pid, String command) {
    List<LocalInquiry> found =
        all().stream().filter(job -> pid == null || job.isUnder(pid)).toList();
    if (found.isEmpty()) {
      throw CommandException.failed(
          pid == null
              ? "no job of yours runs on this machine. For one on a cluster: rankwire %s JOB"
                  .formatted(command)
              : "process " + pid + " is no rankwire run or mpiexec of yours with ranks started");
    }
    return found;
  }

  private static List<LocalInquiry> all() {
    Map<ProcessHandle, List<InquiryClient>> jobs =
        InquiryClient.find().stream()
            .collect(
                Collectors.groupingBy(
                    each -> commandOf(each.agent()), TreeMap::new, Collectors.toList()));
    return jobs.entrySet().stream()
        .map(job -> new LocalInquiry(job.getKey(), job.getValue()))
        .toList();
  }

  /** Whether it is that process, or was started by it, as by a script. */
  private boolean isUnder(long pid) {
    return Stream.iterate(
            Optional.of(command), Optional::isPresent, each -> each.orElseThrow().parent())
        .anyMatch(each -> each.orElseThrow().pid() == pid);
  }

  /** The process and what the user typed, without the JVM's own words. */
  public String title() {
    String typed =
        String.join(" ", argumentsOf(command))
            .replaceFirst("(?s)^.*?\\.MpiexecMain", "mpiexec")
            .replaceFirst("(?s)^.*?\\.MpjrunMain", "mpjrun")
            .replaceFirst("(?s)^.*?\\.cli\\.Main ", "");
    return "process " + command.pid() + " (" + Text.oneLine(typed, MAX_TITLE_LENGTH) + ")";
  }

  @Override
  public List<Answer> ask() throws InterruptedException {
    return InquiryClient.askAll(agents);
  }

  /** {@code mpiexec} is its own agent, and {@code run} the parent of one for each pod. */
  private static ProcessHandle commandOf(ProcessHandle agent) {
    boolean ofPod =
        argumentsOf(agent).stream().limit(1).anyMatch(word -> word.endsWith("/lib/agent.args"));
    return ofPod ? agent.parent().orElse(agent) : agent;
  }

  private static List<String> argumentsOf(ProcessHandle process) {
    try {
      byte[] words = Files.readAllBytes(Path.of("/proc/" + process.pid() + "/cmdline"));
      return Stream.of(new String(words, UTF_8).split("\0", -1)).skip(1).toList();
    } catch (IOException gone) {
      return List.of();
    }
  }
}
