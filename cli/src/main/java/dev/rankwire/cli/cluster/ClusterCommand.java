package dev.rankwire.cli.cluster;

import dev.rankwire.cli.CommandException;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that talks to a cluster, with kubectl's options for choosing one. */
public abstract class ClusterCommand implements Callable<Integer> {
  @Mixin ClusterOptions cluster = new ClusterOptions();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this text.")
  boolean help;

  private @Nullable Jobs jobs;

  /** Returns the exit status. */
  protected abstract int run() throws IOException, InterruptedException;

  /** Connects at the first call, so a command that needs no cluster needs no kubeconfig. */
  protected final Jobs jobs() {
    if (jobs == null) {
      jobs = cluster.connect();
    }
    return jobs;
  }

  protected final ClusterOptions clusterOptions() {
    return cluster;
  }

  @Override
  public final Integer call() throws IOException, InterruptedException {
    try {
      return run();
    } catch (KubernetesClientException e) {
      throw CommandException.failed(jobs == null ? ApiErrors.causeOf(e) : jobs.explain(e));
    }
  }
}
