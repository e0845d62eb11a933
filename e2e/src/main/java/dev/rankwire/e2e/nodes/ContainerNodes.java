package dev.rankwire.e2e.nodes;

import com.github.dockerjava.api.command.CreateContainerCmd;
import com.github.dockerjava.api.model.Capability;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.testcontainers.containers.BindMode;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.lifecycle.Startables;

/** Starts the nodes that are containers, and leaves them running for {@code bin/cluster}. */
public final class ContainerNodes {
  private static final Duration STARTUP_TIMEOUT = Duration.ofMinutes(5);

  private final String image;
  private final String network;
  private final String sharedFolder;

  private ContainerNodes(String image, String network, String sharedFolder) {
    this.image = image;
    this.network = network;
    this.sharedFolder = sharedFolder;
  }

  /** Takes the image, the network, the shared folder, and the nodes' names. */
  public static void main(String[] args) {
    var nodes = new ContainerNodes(args[0], args[1], args[2]);
    List<GenericContainer<?>> containers = new ArrayList<>();
    for (String name : List.of(args).subList(3, args.length)) {
      containers.add(nodes.container(name, containers.size()));
    }
    Startables.deepStart(containers).join();
  }

  private GenericContainer<?> container(String name, int index) {
    return new GenericContainer<>(image)
        .withImagePullPolicy(_ -> false)
        .withReuse(true)
        .withLabel("rankwire.dev/cluster", network)
        .withCommand("bash", "/shared/scripts/start.sh", name, "container")
        .withNetworkMode(network)
        .withTmpFs(Map.of("/run", "rw,exec"))
        .withFileSystemBind(sharedFolder, "/shared", BindMode.READ_WRITE)
        .withCreateContainerCmdModifier(
            command ->
                allowNesting(
                    command
                        .withName(network + "-" + name)
                        .withHostName(name)
                        .withIpv4Address("172.30.0." + (10 + index))))
        .waitingFor(Wait.forLogMessage("node started\n", 1).withStartupTimeout(STARTUP_TIMEOUT));
  }

  /** Less than privileged, which asks for capabilities that a sandboxed machine lacks. */
  private static void allowNesting(CreateContainerCmd command) {
    Objects.requireNonNull(command.getHostConfig())
        .withCapAdd(
            Capability.SYS_ADMIN, Capability.NET_ADMIN, Capability.SYS_PTRACE, Capability.IPC_LOCK)
        .withSecurityOpts(List.of("seccomp=unconfined", "apparmor=unconfined"))
        .withCgroupnsMode("private");
  }
}
