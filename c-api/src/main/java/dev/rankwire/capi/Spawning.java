package dev.rankwire.capi;

import static dev.rankwire.capi.Abi.MPI_ERRCODES_IGNORE;
import static dev.rankwire.capi.Abi.MPI_ERR_SPAWN;
import static dev.rankwire.capi.Abi.MPI_SUCCESS;

import java.util.Arrays;
import java.util.function.Supplier;
import mpi.Info;
import mpi.Intercomm;
import mpi.Intracomm;

/** Reads the arguments of a spawn, most of which mean something only at the root. */
final class Spawning {
  private Spawning() {}

  static Intercomm one(
      Intracomm comm, int root, long command, long argv, int maxprocs, int info, long errcodes) {
    if (comm.getRank() != root) {
      return asOtherRank(comm, root, errcodes);
    }
    return reporting(
        errcodes,
        maxprocs,
        () ->
            comm.spawn(
                CStrings.orNull(command),
                CStrings.words(argv),
                maxprocs,
                Infos.hints(info),
                root,
                null));
  }

  static Intercomm several(
      Intracomm comm,
      int root,
      int count,
      long commands,
      long argvs,
      long maxprocs,
      long infos,
      long errcodes) {
    if (comm.getRank() != root) {
      return asOtherRank(comm, root, errcodes);
    }
    String[] names = new String[CMemory.length(commands, count, "the array of commands")];
    String[][] words = new String[count][];
    int[] ranks = new int[CMemory.length(maxprocs, count, "the array of maxprocs")];
    Info[] hints = new Info[CMemory.length(infos, count, "the array of infos")];
    for (int i = 0; i < count; i++) {
      names[i] = CMemory.getString(CMemory.getLong(commands + (long) Long.BYTES * i));
      words[i] = CStrings.words(argvs == 0 ? 0 : CMemory.getLong(argvs + (long) Long.BYTES * i));
      ranks[i] = CMemory.getInt(maxprocs + (long) Integer.BYTES * i);
      hints[i] = Infos.hints(CMemory.getInt(infos + (long) Integer.BYTES * i));
    }
    return reporting(
        errcodes,
        Arrays.stream(ranks).sum(),
        () -> comm.spawnMultiple(names, words, ranks, hints, root, null));
  }

  /** Such a rank learns how long its array of codes is only if the spawn succeeds. */
  private static Intercomm asOtherRank(Intracomm comm, int root, long errcodes) {
    return reporting(errcodes, 0, () -> comm.spawn(null, null, 0, null, root, null));
  }

  private static Intercomm reporting(long errcodes, int asked, Supplier<Intercomm> spawn) {
    fill(errcodes, asked, MPI_ERR_SPAWN);
    Intercomm children = spawn.get();
    fill(errcodes, children.getRemoteSize(), MPI_SUCCESS);
    return children;
  }

  private static void fill(long errcodes, int count, int code) {
    for (int i = 0; errcodes != MPI_ERRCODES_IGNORE && i < count; i++) {
      CMemory.putInt(errcodes + (long) Integer.BYTES * i, code);
    }
  }
}
