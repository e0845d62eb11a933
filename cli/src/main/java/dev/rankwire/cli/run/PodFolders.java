package dev.rankwire.cli.run;

import dev.rankwire.pmi.protocol.AttemptId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** What stands in for the volume that each pod has under {@code launch: Mpirun}. */
record PodFolders(Path root) {
  static PodFolders create() throws IOException {
    String parent = System.getenv().getOrDefault("TMPDIR", "");
    return new PodFolders(
        Files.createTempDirectory(Path.of(parent.isEmpty() ? "/tmp" : parent), "rankwire-")
            .toAbsolutePath());
  }

  /** The pod's agent makes it. */
  Path of(AttemptId attempt, int pod) {
    return root.resolve(attempt.attempt() + "-" + pod);
  }

  void remove() throws IOException {
    try (Stream<Path> all = Files.walk(root)) {
      for (Path path : all.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }
}
