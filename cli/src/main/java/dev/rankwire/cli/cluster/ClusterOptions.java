package dev.rankwire.cli.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.rankwire.cli.CommandException;
import dev.rankwire.cli.text.Words;
import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which cluster, as whom, and in which namespace. */
public final class ClusterOptions {
  private static final int RETRIES = 3;
  private static final Duration TIMEOUT = Duration.ofMinutes(1);
  private static final Duration TIMEOUT_AT_A_PROMPT = Duration.ofSeconds(3);
  private static final Pattern NAMESPACE = Pattern.compile("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?");

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAMESPACE",
      description = "The namespace. The default is the context's.")
  @Nullable String namespace;

  @Option(names = "--context", paramLabel = "CONTEXT", description = "The kubeconfig's context.")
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
    if (namespace == null || namespace.isEmpty()) {
      return null;
    } else if (!NAMESPACE.matcher(namespace).matches()) {
      throw CommandException.refused("'" + namespace + "' cannot be the name of a namespace");
    }
    return namespace;
  }

  /** These options as the user would type them again, each after a space. */
  public String asTyped() {
    return typed("-n", namespace)
        + typed("--context", context)
        + typed("--kubeconfig", kubeconfig)
        + typed("--as", user);
  }

  private static String typed(String option, @Nullable String value) {
    return value == null ? "" : " " + option + " " + Words.forShell(value);
  }

  /** The names of the kubeconfig's contexts. */
  public List<String> contexts() {
    return read().getContexts().stream().map(NamedContext::getName).toList();
  }

  public Jobs connect() {
    return connect(RETRIES, TIMEOUT);
  }

  /** For completion, where no answer is better than a shell that hangs. */
  public Jobs connectBriefly() {
    return connect(0, TIMEOUT_AT_A_PROMPT);
  }

  private Jobs connect(int retries, Duration timeout) {
    String named = namespace();
    Config config = load();
    if (user != null) {
      config.setImpersonateUsername(user);
    }
    config.setRequestRetryBackoffLimit(retries);
    config.setRequestTimeout((int) timeout.toMillis());
    // HTTP/2 would limit the logs that can be followed at once to one connection's streams.
    config.setHttp2Disable(true);
    String chosen = requireNonNullElse(named, requireNonNullElse(config.getNamespace(), ""));
    config.setNamespace(chosen.isEmpty() ? "default" : chosen);
    requireOneLine("--as", user);
    requireOneLine("the token in " + files(), config.getAutoOAuthToken());
    try {
      return new Jobs(new KubernetesClientBuilder().withConfig(config).build());
    } catch (RuntimeException e) {
      throw CommandException.failed(
          "cannot use the server, certificates or keys that %s names: %s"
              .formatted(files(), ApiErrors.causeOf(e)));
    }
  }

  /** The HTTP client would refuse the header, and print the value. */
  private static void requireOneLine(String what, @Nullable String value) {
    if (value != null && !value.matches("[ -~\\u00a0-\\u00ff]*")) {
      throw CommandException.refused(
          what + " has a line break, or another character that HTTP forbids");
    }
  }

  private Config read() {
    if (kubeconfig != null) {
      if (!Files.exists(Path.of(kubeconfig))) {
        throw CommandException.refused(kubeconfig + ": no such file");
      }
      System.setProperty(Config.KUBERNETES_KUBECONFIG_FILE, kubeconfig);
    }
    try {
      return Config.autoConfigure(context);
    } catch (RuntimeException e) {
      throw CommandException.failed("cannot read " + files() + ": " + ApiErrors.causeOf(e));
    }
  }

  private static String files() {
    return String.join(", ", Config.getKubeconfigFilenames());
  }

  private Config load() {
    Config config = read();
    // The library falls back to the current context, which may be quite another cluster.
    NamedContext found = config.getCurrentContext();
    if (context != null && (found == null || !context.equals(found.getName()))) {
      throw CommandException.refused("there is no context '" + context + "' in " + files());
    }
    boolean inPod = System.getenv(Config.KUBERNETES_SERVICE_HOST_PROPERTY) != null;
    if (config.getFileWithCluster() == null && !inPod) {
      throw CommandException.failed(
          "no cluster is chosen in %s. Set KUBECONFIG or --context, or use rankwire run, which needs none."
              .formatted(files()));
    }
    return config;
  }
}
