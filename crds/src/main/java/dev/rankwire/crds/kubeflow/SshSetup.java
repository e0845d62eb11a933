package dev.rankwire.crds.kubeflow;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Probe;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Recognises the parts of a pod template that are only there for Kubeflow's use of SSH. */
public final class SshSetup {
  /** What a worker with no command runs. */
  static final List<String> DEFAULT_SSHD = List.of("/usr/sbin/sshd", "-De");

  /** sshd's own port, and that of the configuration in Kubeflow's base images. */
  private static final Set<Integer> USUAL_PORTS = Set.of(22, 2222);

  private static final Pattern SSH = Pattern.compile("(?<![-.\\w])sshd?(?![-.\\w/])");
  private static final Pattern PORT_OPTION =
      Pattern.compile(
          "sshd\\b[^;&|\\n]*?(?:\\s-[A-Za-z]*p\\s*|Port[= ])(\\d{1,5})\\b|\\bPort (\\d{1,5})\\b");
  private static final Pattern KNOCK = Pattern.compile("\\b(nc|ncat|netcat)\\s|/dev/tcp/");
  private static final Pattern LOOP = Pattern.compile("\\b(until|while|for)\\b");

  private SshSetup() {}

  /** Whether the container runs nothing of its own, or nothing but sshd. */
  static boolean onlyRunsSshd(Container container) {
    return words(container).findFirst().map(word -> word.matches("(.*/)?sshd")).orElse(true);
  }

  /** The port of a TCP probe, if it is one that this container's sshd would listen on. */
  public static Optional<Integer> probedSshPort(Container container, Probe probe) {
    IntOrString named = probe.getTcpSocket() == null ? null : probe.getTcpSocket().getPort();
    if (named == null) {
      return Optional.empty();
    }
    String name = String.valueOf(named.getValue());
    Optional<Integer> port =
        container.getPorts().stream()
            .filter(declared -> name.equals(declared.getName()))
            .findFirst()
            .map(ContainerPort::getContainerPort)
            .or(() -> Optional.ofNullable(named.getIntVal()));
    // A port in sshd's configuration file cannot be seen, but then nothing else listens.
    return port.filter(
        number ->
            onlyRunsSshd(container)
                || name.contains("ssh")
                || sshPorts(container).contains(number));
  }

  /** Whether a probe runs a command that looks for sshd or tries its port. */
  static boolean looksForSshd(Container container, Probe probe) {
    if (probe.getExec() == null) {
      return false;
    }
    String script = String.join(" ", probe.getExec().getCommand());
    return SSH.matcher(script).find()
        || sshPorts(container).stream().anyMatch(port -> names(script, port));
  }

  /** The ports of the worker's sshd that a container of the launcher tries, as with nc -z. */
  public static List<Integer> portsTriedBy(Container launcher, Container worker) {
    String script = script(launcher);
    return sshPorts(worker).stream()
        .filter(port -> KNOCK.matcher(script).find() && names(script, port))
        .toList();
  }

  private static boolean names(String script, int port) {
    return Pattern.compile("[ :/]" + port + "\\b").matcher(script).find();
  }

  /** Whether an init container loops until the workers answer to ssh. */
  public static boolean waitsForWorkers(Container init) {
    String script = script(init);
    return SSH.matcher(script).find()
        && LOOP.matcher(script).find()
        && Stream.of("/etc/mpi", "-worker-").anyMatch(script::contains);
  }

  static String script(Container container) {
    return words(container).collect(Collectors.joining(" "));
  }

  private static Set<Integer> sshPorts(Container container) {
    Set<Integer> ports = new HashSet<>(USUAL_PORTS);
    PORT_OPTION
        .matcher(script(container))
        .results()
        .forEach(
            found ->
                ports.add(Integer.parseInt(requireNonNullElse(found.group(1), found.group(2)))));
    return ports;
  }

  private static Stream<String> words(Container container) {
    return Stream.concat(container.getCommand().stream(), container.getArgs().stream())
        .map(String::valueOf);
  }
}
