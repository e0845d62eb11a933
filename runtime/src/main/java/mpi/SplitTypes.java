package mpi;

import dev.rankwire.runtime.collective.shared.Locality;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The body of {@link Intracomm#splitType}, and the hardware resources that it can split by. */
final class SplitTypes {
  private static final String RESOURCE_KEY = "mpi_hw_resource_type";
  private static final String PSET_KEY = "mpi_pset_name";

  /** From the widest to the narrowest, by the names that programs use with other libraries. */
  private static final List<String> RESOURCES =
      List.of(
          "mpi_shared_memory",
          "hwloc://Package",
          "hwloc://NUMANode",
          "hwloc://L3Cache",
          "hwloc://PU");

  private static final int NONE = Locality.UNKNOWN;

  private SplitTypes() {}

  /** For each kind of resource, whether this rank is bound to one instance of it. */
  static Info hardwareInfo() {
    long[] own = instances(0);
    Map<String, String> pairs = new LinkedHashMap<>();
    for (int i = 0; i < own.length; i++) {
      pairs.put(RESOURCES.get(i), Boolean.toString(own[i] != NONE));
    }
    return new Info(pairs);
  }

  /**
   * A rank that passes {@link MPI#UNDEFINED} cannot know the others' type, so every type starts
   * with one split, which leaves such ranks out.
   */
  static Intracomm split(Intracomm comm, int type, int key, @Nullable Info info) {
    Map<String, String> hints = comm.call(() -> Info.hints(info));
    if (type == MPI.UNDEFINED || type == Comm.TYPE_SHARED) {
      return comm.split(type == MPI.UNDEFINED ? type : comm.membership().pod(), key);
    } else if (type < Comm.TYPE_HW_GUIDED || type > Comm.TYPE_RESOURCE_GUIDED) {
      throw comm.fail(
          new MpiFailure(ErrorClass.ARG, type + " is neither a TYPE_ of Comm nor UNDEFINED"));
    }
    Intracomm callers = comm.split(0, 0);
    try {
      if (type == Comm.TYPE_HW_UNGUIDED) {
        return unguided(callers, comm.getSize(), key, info);
      } else if (type == Comm.TYPE_RESOURCE_GUIDED && hints.containsKey(PSET_KEY)) {
        return byInstance(callers, processSet(callers, hints.get(PSET_KEY)), key);
      }
      int resource = indexOf(hints.getOrDefault(RESOURCE_KEY, ""));
      return byInstance(
          callers, resource < 0 ? NONE : instances(callers.membership().pod())[resource], key);
    } finally {
      callers.free();
    }
  }

  /** Ranks get one colour if they would share a communicator in the union of both groups. */
  static Intercomm split(Intercomm comm, int type, int key, @Nullable Info info) {
    Intracomm both = comm.merge(false);
    try {
      Intracomm part = split(both, type, key, info);
      if (part.isNull()) {
        return comm.split(MPI.UNDEFINED, key);
      }
      int[] colour = {both.getRank()};
      part.bcast(colour, 1, MPI.INT, 0);
      part.free();
      return comm.split(colour[0], key);
    } finally {
      both.free();
    }
  }

  /** By the widest resource that gives some rank fewer than {@code size} companions. */
  private static Intracomm unguided(Intracomm comm, int size, int key, @Nullable Info info) {
    long[] own = instances(comm.membership().pod());
    for (int resource = 0; resource < own.length; resource++) {
      Intracomm part = byInstance(comm, own[resource], key);
      int[] smaller = {!part.isNull() && part.getSize() < size ? 1 : 0};
      comm.allReduce(smaller, 1, MPI.INT, MPI.MAX);
      if (smaller[0] == 1) {
        if (!part.isNull() && info != null && info != MPI.INFO_NULL) {
          info.set(RESOURCE_KEY, RESOURCES.get(resource));
        }
        return part;
      } else if (!part.isNull()) {
        part.free();
      }
    }
    return comm.split(MPI.UNDEFINED, key);
  }

  /** An instance does not fit a colour, so the colour is the first rank that has the same. */
  private static Intracomm byInstance(Intracomm comm, long instance, int key) {
    long[] all = new long[comm.getSize()];
    comm.allGather(new long[] {instance}, 1, MPI.LONG, all, 1, MPI.LONG);
    int first = IntStream.range(0, all.length).filter(i -> all[i] == instance).min().orElseThrow();
    return comm.split(instance == NONE ? MPI.UNDEFINED : first, key);
  }

  private static long processSet(Intracomm comm, @Nullable String name) {
    if (Session.WORLD.equalsIgnoreCase(name)) {
      return comm.state().rank().groupName() & Long.MAX_VALUE;
    }
    return Session.SELF.equalsIgnoreCase(name) ? comm.getRank() : NONE;
  }

  /** The provider's prefix may be left out. */
  private static int indexOf(String name) {
    return IntStream.range(0, RESOURCES.size())
        .filter(
            i ->
                RESOURCES.get(i).equalsIgnoreCase(name)
                    || RESOURCES.get(i).equalsIgnoreCase("hwloc://" + name))
        .findFirst()
        .orElse(-1);
  }

  /** For each resource, a number for the one that this rank is bound to, or {@link #NONE}. */
  private static long[] instances(int pod) {
    Locality locality = Locality.current();
    int cpu = Locality.currentCpu();
    return Arrays.stream(new int[] {0, locality.socket(), locality.node(), locality.cache(), cpu})
        .mapToLong(inPod -> inPod == NONE ? NONE : (long) pod << Integer.SIZE | inPod)
        .toArray();
  }
}
