package dev.rankwire.agent.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.agent.inquiry.InquiryClient;
import dev.rankwire.agent.process.OwnProcess;
import dev.rankwire.agent.process.RawText;
import dev.rankwire.agent.process.SpawnException;
import dev.rankwire.pmi.protocol.Inspection.Subject;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs one {@link Task}: {@code ROOT TASK ARGUMENT...}. The ranks are looked for below the process
 * {@code ROOT}, or with {@link #EVERYWHERE} in the whole container.
 */
public final class InspectMain {
  public static final long EVERYWHERE = 0;

  /** Ends each round of {@link Task#TOP}, and the output of the other tasks that print lines. */
  public static final String END = "end";

  /** Starts a line that says why a rank has given nothing. */
  public static final String REFUSAL = "refusal ";

  /** What to do, with the arguments that follow. */
  public enum Task {
    /** Prints the number of each rank. */
    LIST,
    /** {@code SECONDS}: for each byte of input, prints each rank's {@link RankUsage}. */
    TOP,
    /** {@code SECONDS}: prints each rank's profile. */
    PROFILE,
    /** {@code RANK SUBJECT SECONDS}: writes that rank's answer in {@link Chunks}. */
    ASK,
    /** {@code RANK WORD...}: runs a command whose input comes in {@link Chunks}. */
    EXEC,
    /** {@code RANK TERM WORD...}: runs a command on this terminal. */
    TERMINAL,
    /** {@code RANK}: fails unless that rank was started for a debugger. */
    DEBUGGABLE,
    /** {@code RANK}: is a connection to its JVM. */
    DEBUG
  }

  private final long root;

  private InspectMain(long root) {
    this.root = root;
  }

  public static void main(String[] args) throws InterruptedException {
    List<String> words = RawText.lastArguments(args.length).subList(2, args.length);
    try {
      OwnProcess.exit(new InspectMain(Long.parseLong(args[0])).run(Task.valueOf(args[1]), words));
    } catch (SpawnException e) {
      fail("rankwire: " + e.getMessage(), e.status());
    } catch (IOException e) {
      fail(e instanceof Refusal ? String.valueOf(e.getMessage()) : e.toString(), 1);
    }
  }

  private static void fail(String message, int status) {
    System.err.writeBytes((message + "\n").getBytes(UTF_8));
    OwnProcess.exit(status);
  }

  private int run(Task task, List<String> words) throws IOException, InterruptedException {
    switch (task) {
      case LIST -> print(ranks().stream().map(each -> Integer.toString(each.rank())).toList());
      case TOP -> {
        while (System.in.read() >= 0) {
          print(usage(Integer.parseInt(words.getFirst())));
        }
      }
      case PROFILE -> print(profiles(Integer.parseInt(words.getFirst())));
      case ASK -> {
        PendingReply reply =
            new PendingReply(
                rankIn(words), Subject.valueOf(words.get(1)), Integer.parseInt(words.get(2)));
        try (InputStream answer = reply.await()) {
          Chunks.encode(answer, System.out);
        }
      }
      case EXEC -> {
        return BesideRank.onPipes(rankIn(words), words.subList(1, words.size()));
      }
      case TERMINAL -> {
        return BesideRank.onTerminal(rankIn(words), words.get(1), words.subList(2, words.size()));
      }
      case DEBUGGABLE -> print(List.of(Integer.toString(DebuggerRelay.portOf(rankIn(words)))));
      case DEBUG -> DebuggerRelay.run(rankIn(words));
    }
    return 0;
  }

  private List<String> usage(int seconds) throws IOException, InterruptedException {
    List<UsageMeter> meters = new ArrayList<>();
    for (RankProcess rank : ranks()) {
      meters.add(new UsageMeter(rank, seconds));
    }
    Thread.sleep(1000L * seconds);
    List<String> lines = new ArrayList<>();
    for (UsageMeter meter : meters) {
      lines.add(meter.read().encode());
    }
    return lines;
  }

  private List<String> profiles(int seconds) throws IOException, InterruptedException {
    List<PendingReply> replies = new ArrayList<>();
    for (RankProcess rank : ranks()) {
      replies.add(new PendingReply(rank, Subject.PROFILE, seconds));
    }
    List<String> lines = new ArrayList<>();
    for (PendingReply reply : replies) {
      try {
        lines.add(reply.awaitText());
      } catch (Refusal e) {
        lines.add(REFUSAL + e.getMessage());
      }
    }
    return lines;
  }

  private static void print(List<String> lines) {
    lines.forEach(System.out::println);
    System.out.println(END);
  }

  private RankProcess rankIn(List<String> words) throws Refusal {
    int wanted = Integer.parseInt(words.getFirst());
    return ranks().stream()
        .filter(each -> each.rank() == wanted)
        .findFirst()
        .orElseThrow(() -> new Refusal(wanted, "is not running"));
  }

  private List<RankProcess> ranks() {
    return RankProcess.among(
        root == EVERYWHERE
            ? ProcessHandle.allProcesses().filter(InquiryClient::isInThisContainer)
            : ProcessHandle.of(root).stream().flatMap(ProcessHandle::descendants));
  }
}
