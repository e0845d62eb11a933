package dev.rankwire.runtime.transport.verbs;

import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.transport.TransportException;
import dev.rankwire.runtime.transport.verbs.connection.PathProbe;
import dev.rankwire.runtime.transport.verbs.fabric.GidPair;
import dev.rankwire.runtime.transport.verbs.ibv.QueuePair;
import dev.rankwire.runtime.transport.verbs.ibv.VerbsException;
import dev.rankwire.runtime.transport.verbs.rail.LockedMemoryBudget;
import dev.rankwire.runtime.transport.verbs.rail.Rail;
import dev.rankwire.runtime.transport.verbs.rail.RailPath;
import dev.rankwire.runtime.transport.verbs.rail.Rails;
import dev.rankwire.runtime.transport.verbs.rail.ReceiveHandler;
import java.io.PrintStream;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code rankwire doctor}: opens the rails as a rank would, tries each, and says what it found. */
public final class Doctor {
  /** From this limit on, the buffers have their full size and long messages go without copies. */
  private static final long AMPLE_LOCK_LIMIT = 256 << 20;

  private final PrintStream out;

  private Doctor(PrintStream out) {
    this.out = out;
  }

  public static void main(String[] arguments) {
    if (arguments.length > 0) {
      System.err.println("usage: rankwire doctor (it reads the RANKWIRE_VERBS_* variables)");
      System.exit(arguments[0].equals("--help") ? 0 : 2);
    }
    System.exit(run(System.getenv(), System.out));
  }

  /** Returns the exit status: 0 if there are rails and each passes its transfer, and else 1. */
  public static int run(Map<String, String> environment, PrintStream out) {
    Doctor doctor = new Doctor(out);
    boolean healthy = false;
    try (Rails rails = Rails.open(new Registry(environment), new NoPeers())) {
      healthy = doctor.examine(rails);
    } catch (TransportException | MpiFailure e) {
      doctor.line("Problem", e.getMessage());
    }
    out.println(healthy ? "RDMA works here." : "RDMA does not work here.");
    return healthy ? 0 : 1;
  }

  private boolean examine(Rails rails) {
    long lockLimit = rails.budget().lockLimit();
    line("Library", "libibverbs from " + rails.library().origin());
    line("Locked memory", LockedMemoryBudget.describe(lockLimit));
    if (lockLimit < AMPLE_LOCK_LIMIT) {
      line(
          "Note",
          "long messages are copied to stay within that limit. For full speed, raise LimitMEMLOCK"
              + " for the container runtime (ulimit -l on a host).");
    }
    boolean healthy = true;
    for (Rail rail : rails.all()) {
      line("Port", rail.port.name() + (rail.index == 0 ? " (preferred)" : ""));
      if (!rail.device.libraryOrigin().equals(rails.library().origin())) {
        line("  Library", "libibverbs from " + rail.device.libraryOrigin());
      }
      try {
        healthy &= examine(rail);
      } catch (VerbsException e) {
        line("  Problem", Rails.explain(e, rails.budget()));
        healthy = false;
      }
    }
    rails.problems().forEach(problem -> line("Left out", problem));
    return healthy;
  }

  private boolean examine(Rail rail) {
    RailPath path = RailPath.loopback(rail);
    GidPair gids = path.gids();
    line("  Chosen", gids.ownGid());
    rail.port.gids().stream()
        .filter(gid -> !gid.equals(gids.ownGid()))
        .forEach(gid -> line("  Also has", gid));
    line(
        "  Limits",
        "MTU %d, inline %d bytes, %d reads at once, messages of %s, %s"
            .formatted(
                rail.mtu(),
                inlineBytes(rail),
                rail.readsIssued(),
                LockedMemoryBudget.describe(rail.limits.maxMessage()),
                rail.limits.sharedReceives() > 0
                    ? "shared receive queue"
                    : "no shared receive queue"));
    return loopBack(path);
  }

  private static int inlineBytes(Rail rail) {
    try (QueuePair pair =
        QueuePair.reliable(
            rail.device, rail.completions.queue, null, rail.initAttributes(1, 1, true))) {
      return pair.inlineBytes();
    }
  }

  private static boolean hasDatagrams(Rail rail) {
    try (var _ =
        QueuePair.datagram(
            rail.device, rail.completions.queue, rail.initAttributes(1, 1, false), 1)) {
      return true;
    } catch (VerbsException unsupported) {
      return false;
    }
  }

  private boolean loopBack(RailPath path) {
    boolean datagrams = hasDatagrams(path.rail());
    String failure = PathProbe.loopBack(path, datagrams);
    if (failure == null) {
      line(
          "  Loopback",
          "ok: write, read, send"
              + (path.rail().limits.atomics() ? ", atomics" : "")
              + (datagrams ? ", datagrams" : ""));
    } else {
      line(
          "  Problem",
          "the loopback probe failed: "
              + failure
              + ". Check that the GID's address is on an interface that is up, or leave the port"
              + " out with RANKWIRE_VERBS_DEVICES.");
    }
    return failure == null;
  }

  private void line(String label, @Nullable Object text) {
    out.printf("%-15s%s%n", label + ":", text);
  }

  /** The doctor connects no queue pair that could receive. */
  private static final class NoPeers implements ReceiveHandler {
    @Override
    public void onFrame(long address, int bytes) {}

    @Override
    public void onDatagram(long address, int bytes) {}
  }
}
