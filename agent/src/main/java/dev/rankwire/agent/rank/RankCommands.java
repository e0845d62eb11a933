package dev.rankwire.agent.rank;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.agent.cpu.Quota;
import dev.rankwire.agent.process.Command;
import dev.rankwire.agent.process.Descriptor;
import dev.rankwire.os.Affinity;
import dev.rankwire.pmi.protocol.RankEnvironment;
import dev.rankwire.pmi.protocol.SpawnRequest;
import java.io.File;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the user's command into one rank's: its place in the job, and its share of the pod. */
final class RankCommands {
  private static final List<String> RANK_NAMES =
      List.of(RankEnvironment.RANK, RankEnvironment.PMI_RANK, "OMPI_COMM_WORLD_RANK");

  private static final List<String> SIZE_NAMES =
      List.of(RankEnvironment.SIZE, RankEnvironment.PMI_SIZE, "OMPI_COMM_WORLD_SIZE");

  /** Scripts pick a GPU by whichever of these their author's launcher had. */
  private static final List<String> LOCAL_RANK_NAMES =
      List.of(
          RankEnvironment.LOCAL_RANK,
          "MPI_LOCALRANKID",
          "MV2_COMM_WORLD_LOCAL_RANK",
          "OMPI_COMM_WORLD_LOCAL_RANK",
          "LOCAL_RANK");

  private static final List<String> LOCAL_SIZE_NAMES =
      List.of(
          RankEnvironment.LOCAL_SIZE,
          "MPI_LOCALNRANKS",
          "MV2_COMM_WORLD_LOCAL_SIZE",
          "OMPI_COMM_WORLD_LOCAL_SIZE",
          "LOCAL_WORLD_SIZE");

  private final PodPlan plan;
  private final int podCores;

  /** What a quota allows the pod, if that is less than its CPUs could do, and otherwise null. */
  private final @Nullable Long podMillicores;

  private final Map<String, String> common = new LinkedHashMap<>();

  RankCommands(PodPlan plan, List<String> addresses) {
    this.plan = plan;
    podCores = Runtime.getRuntime().availableProcessors() / plan.podsOnMachine();
    long quota = Quota.millicores(new File("/"));
    boolean throttles = quota / Quota.MILLICORES_PER_CPU < Affinity.get().cardinality();
    podMillicores = throttles ? quota / plan.podsOnMachine() : null;
    byte[] hosts = (String.join("\n", addresses) + "\n").getBytes(UTF_8);
    common.put(RankEnvironment.ATTEMPT, Integer.toString(plan.attempt().attempt()));
    common.put(RankEnvironment.POD_IP, plan.address());
    common.put(RankEnvironment.LEADER_ADDRESS, addresses.getFirst());
    common.put(RankEnvironment.HOSTFILE, Descriptor.memoryFile("hostfile", hosts));
  }

  Command commandFor(RankIdentity identity, Command user, Descriptor pmi, Descriptor control) {
    Map<String, String> environment = UserEnvironment.of(user.environment());
    environment.putAll(common);
    describe(identity, environment);
    environment.put(RankEnvironment.PMI_FD, Integer.toString(pmi.number()));
    environment.put(RankEnvironment.CONTROL_FD, Integer.toString(control.number()));
    // As Open MPI's mpirun does.
    List<String> words = new Command(user.words(), environment, user.folder()).wordsTryingFolder();
    if (JavaShare.isJava(words)) {
      JavaShare share = share(identity);
      environment.put(RankEnvironment.MEMORY_BYTES, Long.toString(share.memoryBytes()));
      words = share.applyTo(words, environment);
    } else if (RankLibrary.isRankwire(environment)) {
      RankLibrary.requireBuilt(environment);
      environment.put(RankEnvironment.MEMORY_BYTES, Long.toString(share(identity).memoryBytes()));
    }
    // A profile is of one world, and so is the number of the rank to debug.
    if (!identity.spawned()) {
      words = ProfilerFlag.applyTo(words, environment);
      words = DebuggerFlag.applyTo(identity.rank(), words, environment);
    }
    return new Command(words, environment, user.folder());
  }

  private void describe(RankIdentity identity, Map<String, String> environment) {
    set(environment, identity.rank(), RANK_NAMES);
    set(environment, identity.size(), SIZE_NAMES);
    set(environment, identity.localRank(), LOCAL_RANK_NAMES);
    set(environment, identity.localSize(), LOCAL_SIZE_NAMES);
    set(
        environment,
        Math.max(0, podCores - identity.others()),
        List.of(RankEnvironment.LOCAL_CORES));
    if (podMillicores != null) {
      long each = podMillicores / (identity.localSize() + identity.others());
      environment.put(RankEnvironment.MILLICORES, Long.toString(each));
    }
    environment.remove(SpawnRequest.SPAWNED_VARIABLE);
    if (identity.spawned()) {
      environment.put(SpawnRequest.SPAWNED_VARIABLE, "1");
    }
    if (identity.localSize() + identity.others() > podCores) {
      environment.putIfAbsent("OMPI_MCA_mpi_yield_when_idle", "1");
    }
  }

  private JavaShare share(RankIdentity identity) {
    long podBytes = ContainerMemory.bytes() / plan.podsOnMachine();
    return JavaShare.of(podBytes, podCores, identity.localSize() + identity.others());
  }

  private static void set(Map<String, String> environment, int value, List<String> names) {
    names.forEach(name -> environment.put(name, Integer.toString(value)));
  }
}
