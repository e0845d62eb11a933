package dev.rankwire.runtime.dynamic;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.pmi.protocol.ControlMessage;
import dev.rankwire.pmi.protocol.ControlMessage.Verb;
import dev.rankwire.pmi.protocol.SpawnRequest;
import dev.rankwire.pmi.protocol.SpawnRequest.Program;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.membership.Membership;
import dev.rankwire.runtime.messaging.progress.BlockingCalls;
import dev.rankwire.runtime.rank.Rank;
import dev.rankwire.runtime.transport.socket.ListeningPort;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A spawn is an accept on a port that only the new group is told of, and that group connects to it
 * as it initializes. The caller holds the progress lock.
 */
public final class Spawner {
  /** What some of the new ranks run, with the hints of its info object. */
  public record Command(List<String> words, int ranks, Map<String, String> hints) {}

  private final Rank rank;
  private final Ports ports;

  /** The ports of the spawns that are under way, by name. */
  private final Map<String, ListeningPort> awaiting = new ConcurrentHashMap<>();

  public Spawner(Rank rank, Ports ports) {
    this.rank = rank;
    this.ports = ports;
  }

  /** Starts all the root's programs or none. */
  public Membership spawn(Membership parents, int root, Supplier<List<Command>> atRoot) {
    List<String> opened = new ArrayList<>();
    try {
      return ports.accept(
          parents,
          root,
          () -> {
            List<Program> programs = atRoot.get().stream().map(Spawner::asBytes).toList();
            opened.add(ports.open());
            awaiting.put(opened.getFirst(), ports.named(opened.getFirst()));
            rank.bootstrap().listen(Verb.CHILD_LOST, this::onChildLost);
            launch(new SpawnRequest(programs, Map.of(SpawnRequest.PARENT_PORT, opened.getFirst())));
            return new Ports.PortRequest(opened.getFirst(), programs.getFirst().hints());
          });
    } catch (MpiFailure e) {
      throw e.errorClass() == ErrorClass.PORT
          ? new MpiFailure(ErrorClass.SPAWN, "cannot spawn: " + e.getMessage(), e)
          : e;
    } finally {
      opened.forEach(awaiting::remove);
      opened.forEach(ports::close);
    }
  }

  /** Collective over a new group's world. Null if it was not spawned. */
  public @Nullable Membership connectToParents(Membership world) {
    String port = rank.bootstrap().parentPort();
    return port == null
        ? null
        : ports.connect(world, 0, () -> new Ports.PortRequest(port, Map.of()));
  }

  /** A group that has lost a rank will not connect, if it has not yet. Runs on any thread. */
  private void onChildLost(ControlMessage report) {
    String[] portAndCause = report.text().split(" ", 2);
    ListeningPort port = awaiting.get(portAndCause[0]);
    if (port != null) {
      port.giveUp("a new process died in MPI_Init: " + portAndCause[portAndCause.length - 1]);
    }
  }

  private void launch(SpawnRequest request) {
    String failure = request.obstacle();
    if (failure.isEmpty()) {
      failure =
          new BlockingCalls(rank.progress())
              .run(ErrorClass.SPAWN, "cannot spawn", () -> rank.bootstrap().spawn(request));
    }
    if (!failure.isEmpty()) {
      throw new MpiFailure(ErrorClass.SPAWN, "cannot spawn: " + failure);
    }
  }

  private static Program asBytes(Command program) {
    Map<String, String> hints = new LinkedHashMap<>();
    program.hints().forEach((key, value) -> hints.put(asBytes(key), asBytes(value)));
    return new Program(
        program.words().stream().map(Spawner::asBytes).toList(), program.ranks(), hints);
  }

  private static String asBytes(String text) {
    return new String(text.getBytes(UTF_8), ISO_8859_1);
  }
}
