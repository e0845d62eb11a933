package dev.rankwire.agent;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import dev.rankwire.pmi.protocol.AgentContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;

/** The init container: it copies the distribution that it runs from into the pod's volume. */
public final class Installer {
  private Installer() {}

  public static void main(String[] args) {
    if (args.length != 1) {
      System.err.println("rankwire: the installer takes one argument, the folder to fill");
      System.exit(2);
    }
    try {
      copy(Path.of(System.getProperty("java.home")), Path.of(args[0]));
      String mpirunFolder = System.getenv(AgentContract.MPIRUN_FOLDER);
      if (mpirunFolder != null) {
        prepareMounts(Path.of("/etc/hosts"), Path.of(mpirunFolder));
      }
    } catch (IOException e) {
      System.err.println("rankwire: cannot fill the pod's volumes: " + e);
      System.exit(1);
    }
  }

  /** May be repeated. The copy is open to all, since the ranks may run as another user. */
  static void copy(Path from, Path to) throws IOException {
    try (Stream<Path> all = Files.walk(from)) {
      // The volume's own folder exists already, and belongs to someone else.
      for (Path source : all.skip(1).filter(path -> podsNeed(from.relativize(path))).toList()) {
        Path target = to.resolve(from.relativize(source));
        if (Files.isDirectory(source, NOFOLLOW_LINKS)) {
          Files.createDirectories(target);
        } else {
          Files.copy(source, target, REPLACE_EXISTING, NOFOLLOW_LINKS);
        }
        if (!Files.isSymbolicLink(source)) {
          String mode = Files.isExecutable(source) ? "rwxr-xr-x" : "rw-r--r--";
          Files.setPosixFilePermissions(target, PosixFilePermissions.fromString(mode));
        }
      }
    }
  }

  /** What the main container mounts must exist before it starts, and its agent writes to both. */
  static void prepareMounts(Path ownHosts, Path folder) throws IOException {
    Path hosts =
        Files.write(folder.resolve(AgentContract.HOSTS_FILE), Files.readAllBytes(ownHosts));
    Files.setPosixFilePermissions(hosts, PosixFilePermissions.fromString("rw-rw-rw-"));
    Path hostfiles = Files.createDirectories(folder.resolve(AgentContract.HOSTFILE_FOLDER));
    Files.setPosixFilePermissions(hostfiles, PosixFilePermissions.fromString("rwxrwxrwx"));
  }

  /** The libraries for starting jobs are large, and {@code rankwire doctor} needs none. */
  private static boolean podsNeed(Path path) {
    return !path.startsWith("lib/cli");
  }
}
