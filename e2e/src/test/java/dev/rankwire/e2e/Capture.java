package dev.rankwire.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The packets between two pods, as tcpdump sees them on the first one's node. */
final class Capture implements AutoCloseable {
  private final Path packets;
  private final Process tcpdump;

  Capture(Pod one, Pod other, Path folder) throws IOException {
    packets = folder.resolve("packets");
    Path log = folder.resolve("log");
    String node =
        Cluster.command("docker")
            .with("inspect", "--format={{.State.Pid}}", "rankwire-" + one.getSpec().getNodeName())
            .run()
            .orThrow()
            .strip();
    String command =
        "nsenter --net --target %s tcpdump -Z root -i any -n -U -w - host %s and host %s"
            .formatted(node, one.getStatus().getPodIP(), other.getStatus().getPodIP());
    tcpdump =
        new ProcessBuilder(command.split(" "))
            .redirectOutput(packets.toFile())
            .redirectError(log.toFile())
            .start();
    Cluster.await("tcpdump to start")
        .until(() -> !tcpdump.isAlive() || Files.readString(log).contains("listening on"));
    if (!tcpdump.isAlive()) {
      throw new AssertionError(command + " has ended: " + Files.readString(log));
    }
  }

  /** All the bytes so far, one char for each, once they include {@code text}. */
  String upTo(String text) {
    return Cluster.await("the capture to show " + text)
        .until(() -> Files.readString(packets, ISO_8859_1), bytes -> bytes.contains(text));
  }

  @Override
  public void close() {
    tcpdump.destroy();
  }
}
