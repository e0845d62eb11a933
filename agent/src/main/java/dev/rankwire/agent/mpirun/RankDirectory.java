package dev.rankwire.agent.mpirun;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.agent.inquiry.InquiryServer;
import dev.rankwire.agent.inquiry.InquiryServer.Respondent;
import dev.rankwire.agent.process.Children;
import dev.rankwire.agent.process.ProcessStat;
import dev.rankwire.agent.stack.StackInquiry;
import dev.rankwire.pmi.protocol.Inspection;
import dev.rankwire.pmi.protocol.RankDump;
import dev.rankwire.pmi.protocol.RankDump.State;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Answers {@code rankwire why} for the ranks that mpirun has started in this pod. */
final class RankDirectory {
  private final Map<Integer, LaunchedRank> byNumber = new TreeMap<>();
  private final InquiryServer server;
  private final StackInquiry stacks;
  private volatile int size;

  RankDirectory(String job, EventLoop loop, Children children) {
    stacks = new StackInquiry(children);
    server = new InquiryServer(job, () -> size, loop, this::respondents);
  }

  /** Until the first, the pod is not found by those who look for agents with ranks. */
  void add(LaunchedRank rank) {
    if (size == 0) {
      server.open();
    }
    size = Math.max(1, rank.size());
    byNumber.put(rank.number(), rank);
  }

  /** A rank that has exited belongs to the launch for as long as its daemon runs. */
  private List<Respondent> respondents() {
    byNumber
        .values()
        .removeIf(rank -> !ProcessStat.isAlive(rank.pid()) && !ProcessStat.isAlive(rank.daemon()));
    return byNumber.values().stream()
        .map(rank -> stacks.completing(new Entry(rank.number(), rank.pid()), rank.pid()))
        .toList();
  }

  private record Entry(int number, int pid) implements Respondent {
    @Override
    public void ask(Consumer<RankDump> reply) {
      reply.accept(RankDump.of(ProcessStat.isAlive(pid) ? State.FOREIGN : State.EXITED));
    }

    @Override
    public void inspect(Inspection request) {
      InquiryServer.refuse(request, "was started by mpirun. top and exec work for any rank");
    }
  }
}
