package dev.rankwire.agent.mpirun;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.agent.mpirun.Hosts.Format;
import dev.rankwire.agent.process.Descriptor;
import dev.rankwire.agent.process.NamedPipe;
import dev.rankwire.agent.process.RawText;
import dev.rankwire.pmi.protocol.AgentContract;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The layout of {@link AgentContract#MPIRUN_FOLDER}, through which a pod's processes reach its
 * agent. The scripts in the distribution's {@code libexec} know it too.
 *
 * <pre>
 * bin/ssh, bin/sshd    links to the stand-ins
 * calls/requests       a pipe to the agent: "call PID", "sshd", "transport NAME", "warning TEXT"
 * calls/PID.*          the pipes of one stand-in
 * environment          a link to the command's variables, which stay in memory as they may be secret
 * pods                 every pod's {@link Host#word}
 * hostfile[.FORMAT]    the host files
 * hosts, mpi/          what the pod mounts in /etc
 * shm                  where pods share a node's network: a link to this pod's part of /dev/shm
 * tmp/                 for a pod whose /tmp cannot be written
 * </pre>
 */
public record PodFolder(Path root) {
  /** In the hosts file, between the kubelet's lines and an attempt's. */
  private static final String PODS_HEADING = "\n# The job's pods\n";

  /** Empty outside a job with {@code launch: Mpirun}. The environment is {@link RawText}. */
  public static Optional<PodFolder> of(Map<String, String> environment) {
    return Optional.ofNullable(environment.get(AgentContract.MPIRUN_FOLDER))
        .map(path -> new PodFolder(Path.of(RawText.readable(path))));
  }

  public Path ssh() {
    return bin().resolve("ssh");
  }

  public Hosts readHosts() throws IOException {
    return new Hosts(Files.readAllLines(root.resolve("pods")), 0);
  }

  /** What the pod's command was started with. */
  public Map<String, String> readEnvironment() {
    return RawText.environmentIn(root.resolve("environment").toString());
  }

  /** Writes one of the lines that {@code calls/requests} takes. */
  public void tellAgent(String line) throws IOException {
    Descriptor pipe = requests().openToWrite();
    byte[] bytes = (line + "\n").getBytes(UTF_8);
    pipe.write(bytes, bytes.length);
    pipe.close();
  }

  Path bin() {
    return root.resolve("bin");
  }

  Path sshd() {
    return bin().resolve("sshd");
  }

  Path calls() {
    return root.resolve("calls");
  }

  Path temporary() {
    return root.resolve("tmp");
  }

  Path sharedMemory() {
    return root.resolve("shm");
  }

  Path plainHostfile() {
    return root.resolve("hostfile");
  }

  Path hostfile(Format format) {
    return root.resolve("hostfile." + format);
  }

  Path localHostfile() {
    return root.resolve("hostfile.local");
  }

  NamedPipe requests() {
    return new NamedPipe(calls().resolve("requests"));
  }

  /** {@code mounted} is the format of the host file in {@code /etc/mpi}. */
  void fill(Hosts hosts, Format mounted, Map<String, String> environment) throws IOException {
    removeEarlierAttempt();
    Files.createDirectories(bin());
    for (Path link : List.of(ssh(), sshd())) {
      Path libexec = Path.of(System.getProperty("java.home"), "libexec");
      Files.createSymbolicLink(link, libexec.resolve(link.getFileName()));
    }
    Files.createDirectories(temporary());
    if (hosts.shareAnAddress()) {
      Path shm = Path.of("/dev/shm");
      Files.createSymbolicLink(
          sharedMemory(),
          hosts.followsAWorkerOnItsNode() ? Files.createTempDirectory(shm, "rankwire-") : shm);
    }
    // Whoever can place a call runs commands as the other pods' user.
    Files.createDirectory(
        calls(),
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    requests().create();

    StringBuilder variables = new StringBuilder();
    environment.forEach((name, value) -> variables.append(name + "=" + value + "\0"));
    String inMemory =
        Descriptor.memoryFile("environment", variables.toString().getBytes(ISO_8859_1));
    Files.createSymbolicLink(root.resolve("environment"), Path.of(inMemory));
    Files.writeString(root.resolve("pods"), hosts.words());
    Files.writeString(plainHostfile(), hosts.names());
    Files.writeString(localHostfile(), hosts.localHostfile());
    for (Format format : Format.values()) {
      Files.writeString(hostfile(format), hosts.hostfile(format));
    }
    // In place, since a new file would not be the one that is mounted.
    Path etcHosts = root.resolve(AgentContract.HOSTS_FILE);
    String own = Files.exists(etcHosts) ? Files.readString(etcHosts, ISO_8859_1) : "";
    Files.writeString(
        etcHosts,
        own.split(PODS_HEADING, 2)[0] + PODS_HEADING + RawText.of(hosts.addresses()),
        ISO_8859_1);
    Path mpi = Files.createDirectories(root.resolve(AgentContract.HOSTFILE_FOLDER));
    Files.writeString(mpi.resolve("hostfile"), hosts.hostfile(mounted));
    Files.setPosixFilePermissions(
        Files.writeString(mpi.resolve("discover_hosts.sh"), hosts.discoveryScript()),
        PosixFilePermissions.fromString("rwxr-xr-x"));
  }

  /** After a restart in place, the links and pipes are those of processes that have gone. */
  private void removeEarlierAttempt() throws IOException {
    if (Files.isDirectory(calls())) {
      try (DirectoryStream<Path> pipes = Files.newDirectoryStream(calls())) {
        for (Path pipe : pipes) {
          Files.delete(pipe);
        }
      }
    }
    for (Path left : List.of(calls(), ssh(), sshd(), sharedMemory(), root.resolve("environment"))) {
      Files.deleteIfExists(left);
    }
  }
}
