package dev.rankwire.cli.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.rankwire.cli.CommandException;
import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which cluster, as whom, and in which namespace. */
public final class ClusterOptions {
  private static final int RETRIES = 3;
  private static final int TIMEOUT_MILLIS = 60_000;

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      description = "The namespace. The default is the context's.")
  @Nullable String namespace;

  @Option(names = "--context", paramLabel = "NAME", description = "The kubeconfig's context.")
  @Nullable String context;

  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description = "The default is KUBECONFIG, or else ~/.kube/config.")
  @Nullable String kubeconfig;

  @Option(names = "--as", paramLabel = "USER", description = "A user to impersonate.")
  @Nullable String user;

  /** The namespace that the command line names, if it does. */
  public @Nullable String namespace() {
    return namespace;
  }

  /** These options as the user would type them again, each after a space. */
  public String asTyped() {
    return (namespace == null ? "" : " -n " + namespace)
        + (context == null ? "" : " --context " + context)
        + (kubeconfig == null ? "" : " --kubeconfig " + kubeconfig);
  }

  public Jobs connect() {
    Config config = load();
    if (user != null) {
      config.setImpersonateUsername(user);
    }
    config.setRequestRetryBackoffLimit(RETRIES);
    config.setRequestTimeout(TIMEOUT_MILLIS);
    // HTTP/2 would limit the logs that can be followed at once to one connection's streams.
    config.setHttp2Disable(true);
    String chosen = requireNonNullElse(namespace, requireNonNullElse(config.getNamespace(), ""));
    config.setNamespace(chosen.isEmpty() ? "default" : chosen);
    return new Jobs(new KubernetesClientBuilder().withConfig(config).build());
  }

  private Config load() {
    if (kubeconfig != null) {
      if (!Files.exists(Path.of(kubeconfig))) {
        throw CommandException.refused(kubeconfig + ": no such file");
      }
      System.setProperty(Config.KUBERNETES_KUBECONFIG_FILE, kubeconfig);
    }
    String files = String.join(", ", Config.getKubeconfigFilenames());
    Config config;
    try {
      config = Config.autoConfigure(context);
    } catch (RuntimeException e) {
      throw CommandException.failed("cannot read " + files + ": " + Refusal.causeOf(e));
    }
    // The library falls back to the current context, which may be quite another cluster.
    NamedContext found = config.getCurrentContext();
    if (context != null && (found == null || !context.equals(found.getName()))) {
      throw CommandException.refused("there is no context '" + context + "' in " + files);
    }
    boolean inPod = System.getenv(Config.KUBERNETES_SERVICE_HOST_PROPERTY) != null;
    if (config.getFileWithCluster() == null && !inPod) {
      throw CommandException.failed(
          "no cluster is chosen in %s. Set KUBECONFIG or --context, or use rankwire run, which needs none."
              .formatted(files));
    }
    return config;
  }
}
