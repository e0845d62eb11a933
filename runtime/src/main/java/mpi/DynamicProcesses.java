package mpi;

import static mpi.Errhandler.present;

import dev.rankwire.runtime.dynamic.Disconnects;
import dev.rankwire.runtime.dynamic.Ports;
import dev.rankwire.runtime.dynamic.ServiceNames;
import dev.rankwire.runtime.dynamic.Spawner;
import dev.rankwire.runtime.dynamic.Spawner.Command;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.membership.CommunicatorCreation;
import dev.rankwire.runtime.membership.Membership;
import dev.rankwire.runtime.rank.Rank;
import dev.rankwire.runtime.recovery.FailedDisconnects;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The bodies of one rank's calls on dynamic processes, with the checks of their arguments. */
final class DynamicProcesses {
  final Disconnects disconnects;

  private final RankState state;
  private final Ports ports;
  private final Spawner spawner;
  private final ServiceNames names;
  private final Intercomm parent = new Intercomm();

  DynamicProcesses(
      Rank rank,
      CommunicatorCreation creator,
      FailedDisconnects failedDisconnects,
      RankState state) {
    this.state = state;
    disconnects = new Disconnects(rank.progress(), rank.messenger(), failedDisconnects);
    ports = new Ports(rank, creator);
    spawner = new Spawner(rank, ports);
    names = new ServiceNames(rank.bootstrap());
  }

  /** For the static calls. */
  static DynamicProcesses current() {
    return MPI.running().dynamic;
  }

  /** The last step of Init. */
  void meetParents() {
    Intracomm world = state.world;
    if (!world.derive(parent, _ -> spawner.connectToParents(world.membership())).isNull()) {
      parent.setName("MPI_COMM_PARENT");
    }
  }

  /** A step of Finalize. */
  void finish() {
    ports.closeAll();
    disconnects.completeAll();
  }

  Intercomm parent() {
    return parent;
  }

  String openPort(@Nullable Info info) {
    return state
        .fallback()
        .call(
            () -> {
              Info.hints(info);
              return ports.open();
            });
  }

  void closePort(String port) {
    state.fallback().run(() -> ports.close(portName(port)));
  }

  void publishName(String service, @Nullable Info info, String port) {
    state.fallback().run(() -> names.publish(serviceName(service, info), portName(port)));
  }

  void unpublishName(String service, @Nullable Info info, String port) {
    state.fallback().run(() -> names.unpublish(serviceName(service, info), portName(port)));
  }

  String lookupName(String service, @Nullable Info info) {
    return state.fallback().call(() -> names.lookUp(serviceName(service, info)));
  }

  Intercomm accept(Intracomm comm, @Nullable String port, @Nullable Info info, int root) {
    return comm.derive(
        new Intercomm(), _ -> ports.accept(rootedAt(comm, root), root, call(port, info)));
  }

  Intercomm connect(Intracomm comm, @Nullable String port, @Nullable Info info, int root) {
    return comm.derive(
        new Intercomm(), _ -> ports.connect(rootedAt(comm, root), root, call(port, info)));
  }

  Intercomm join(Socket socket) {
    try {
      return join(
          Errhandler.given(socket, "the socket").getInputStream(), socket.getOutputStream());
    } catch (IOException e) {
      throw state.raise(new MpiFailure(ErrorClass.OTHER, "cannot join: " + e.getMessage(), e));
    }
  }

  Intercomm join(InputStream in, OutputStream out) {
    return state
        .fallback()
        .derive(
            new Intercomm(),
            _ -> ports.join(state.alone, present(in, "the input"), present(out, "the output")));
  }

  Intercomm spawn(
      Intracomm comm, Supplier<List<Command>> atRoot, int root, int @Nullable [] errcodes) {
    int[] codes = errcodes == null ? new int[0] : errcodes;
    return comm.derive(
        new Intercomm(),
        _ -> {
          try {
            Membership children = spawner.spawn(rootedAt(comm, root), root, atRoot);
            int size = children.communicator().size();
            Arrays.fill(codes, 0, Math.min(size, codes.length), MPI.SUCCESS);
            return children;
          } catch (MpiFailure e) {
            Arrays.fill(codes, MPI.ERR_SPAWN);
            throw e;
          }
        });
  }

  static List<Command> programs(
      String @Nullable [] commands,
      String @Nullable [] @Nullable [] arguments,
      int @Nullable [] counts,
      @Nullable Info @Nullable [] infos) {
    String[] each = present(commands, "the array of commands");
    int[] ranks = present(counts, "the array of process counts");
    if (ranks.length < each.length
        || (arguments != null && arguments.length < each.length)
        || (infos != null && infos.length < each.length)) {
      throw new MpiFailure(ErrorClass.ARG, "an array is shorter than that of the commands");
    }
    List<Command> programs = new ArrayList<>();
    for (int i = 0; i < each.length; i++) {
      programs.add(
          program(
              each[i],
              arguments == null ? null : arguments[i],
              ranks[i],
              infos == null ? null : infos[i]));
    }
    return programs;
  }

  static Command program(
      @Nullable String command, String @Nullable [] arguments, int ranks, @Nullable Info info) {
    if (ranks < 0) {
      throw new MpiFailure(ErrorClass.ARG, "cannot spawn " + ranks + " processes");
    }
    List<String> words = new ArrayList<>(List.of(present(command, "the command")));
    for (String argument : arguments == null ? new String[0] : arguments) {
      words.add(present(argument, "an argument"));
    }
    return new Command(words, ranks, Info.hints(info));
  }

  private static Membership rootedAt(Intracomm comm, int root) {
    Comm.checkRank(ErrorClass.ROOT, root, comm.getSize());
    return comm.membership();
  }

  private static Supplier<Ports.PortRequest> call(@Nullable String port, @Nullable Info info) {
    return () -> new Ports.PortRequest(portName(port), Info.hints(info));
  }

  private static String portName(@Nullable String port) {
    if (port == null) {
      throw new MpiFailure(ErrorClass.PORT, "the port's name is null");
    }
    return port;
  }

  private static String serviceName(@Nullable String service, @Nullable Info info) {
    Info.hints(info);
    return present(service, "the service's name");
  }
}
