package dev.rankwire.cli.why;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.agent.inquiry.Answer;
import dev.rankwire.agent.inquiry.Inquiry;
import dev.rankwire.cli.cluster.JobView;
import dev.rankwire.cli.cluster.Jobs;
import dev.rankwire.cli.cluster.RankPod;
import dev.rankwire.cli.text.Words;
import dev.rankwire.pmi.protocol.AgentContract;
import dev.rankwire.pmi.protocol.ProtocolException;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.ExecWatch;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Asks through {@code pods/exec}, which the role {@code edit} has. The image needs no shell. */
final class PodInquiry implements Inquiry {
  private static final int PODS_AT_ONCE = 32;
  private static final Duration TIMEOUT = Duration.ofSeconds(90);
  private static final int MAX_REPLY_BYTES = 4 << 20;

  private final Jobs jobs;
  private final List<RankPod> pods;
  private final Set<String> unreachable = ConcurrentHashMap.newKeySet();

  PodInquiry(Jobs jobs, JobView view) {
    this.jobs = jobs;
    this.pods = view.pods().stream().filter(RankPod::isRunning).toList();
  }

  @Override
  public List<Answer> ask() throws InterruptedException {
    jobs.requireRightToExec("asking the ranks");
    List<Callable<List<Answer>>> questions =
        pods.stream().<Callable<List<Answer>>>map(pod -> () -> askOrExcuse(pod)).toList();
    try (ExecutorService threads = Executors.newFixedThreadPool(PODS_AT_ONCE)) {
      return threads.invokeAll(questions).stream()
          .flatMap(done -> done.resultNow().stream())
          .toList();
    }
  }

  private List<Answer> askOrExcuse(RankPod pod) throws InterruptedException {
    if (unreachable.contains(pod.name())) {
      return List.of();
    }
    String problem;
    ByteArrayOutputStream output = new Bounded();
    String home = AgentContract.POD_HOME;
    try (ExecWatch exec =
        jobs.containerOf(pod)
            .writingOutput(output)
            .writingError(output)
            .exec(home + "/bin/java", "@" + home + "/lib/inquire.args")) {
      Integer status = exec.exitCode().get(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
      if (Objects.equals(status, 0)) {
        return Answer.parseAll(output.toString(UTF_8));
      }
      problem = "status " + status + ": " + output.toString(UTF_8);
    } catch (KubernetesClientException e) {
      problem = jobs.explain(e);
    } catch (ExecutionException | ProtocolException e) {
      problem = String.valueOf(e.getMessage());
    } catch (TimeoutException e) {
      problem = "no answer in " + Words.duration(TIMEOUT);
    }
    unreachable.add(pod.name());
    Words.remark("cannot ask " + pod.name() + " on " + pod.node() + ": " + problem);
    return List.of();
  }

  /** What a pod prints is the user's program's to decide. */
  private static final class Bounded extends ByteArrayOutputStream {
    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
      super.write(bytes, offset, Math.min(length, MAX_REPLY_BYTES - size()));
    }
  }
}
