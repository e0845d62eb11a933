package dev.rankwire.pmix;

import dev.rankwire.pmi.protocol.PmixMessage.LocalRank;
import dev.rankwire.pmi.protocol.PmixMessage.Namespace;
import dev.rankwire.pmi.protocol.PmixMessage.Proc;
import dev.rankwire.pmi.protocol.PmixNames;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Tells the library about a process group. Each pod is a node, so only its ranks share memory. */
final class JobInformation {
  private static final int CPUSET_BYTES = 16;

  private final Library library;
  private final Libpmix pmix;
  private final PmixNames names;
  private final Procs procs;

  JobInformation(Procs procs) {
    this.procs = procs;
    library = procs.library();
    pmix = library.functions();
    names = procs.names();
  }

  void register(Namespace group) {
    try (Allocations memory = new Allocations(library)) {
      List<Info> infos = ofGroup(group, memory);
      for (LocalRank rank : group.here()) {
        List<Info> its = ofRank(group, rank, memory);
        long array = Info.arrayOf(its, memory);
        infos.add(new Info("pmix.pdata", Value.ofArray(Pmix.INFO, array, its.size(), memory)));
      }
      library.check(
          "PMIx_server_register_nspace",
          pmix.PMIx_server_register_nspace(
              memory.copyOf(names.namespaceOf(group.group())),
              group.here().size(),
              Info.arrayOf(infos, memory),
              infos.size(),
              0,
              0));
      for (LocalRank rank : group.here()) {
        long proc = procs.copyOf(new Proc(group.group(), rank.rank()), memory);
        library.check(
            "PMIx_server_register_client",
            pmix.PMIx_server_register_client(proc, pmix.geteuid(), pmix.getegid(), 0, 0, 0));
      }
    }
  }

  /** The port on which the library listens, which it tells only in the variables for a rank. */
  int port(int group) {
    try (Allocations memory = new Allocations(library)) {
      long result = memory.allocate(Long.BYTES);
      long proc = procs.copyOf(new Proc(group, 0), memory);
      library.check("PMIx_server_setup_fork", pmix.PMIx_server_setup_fork(proc, result));
      for (String variable : library.textsAt(library.at(result).getLongLong(0))) {
        if (variable.startsWith("PMIX_SERVER_URI")) {
          return Integer.parseInt(variable.substring(variable.lastIndexOf(':') + 1));
        }
      }
      throw new IllegalStateException("PMIx_server_setup_fork gave no address");
    }
  }

  /** From the two maps, the library works out each node's ranks and each rank's node. */
  private List<Info> ofGroup(Namespace group, Allocations memory) {
    Map<Integer, StringJoiner> ranksByPod = new LinkedHashMap<>();
    for (int rank = 0; rank < group.pods().size(); rank++) {
      ranksByPod
          .computeIfAbsent(group.pods().get(rank), _ -> new StringJoiner(","))
          .add(Integer.toString(rank));
    }
    StringJoiner nodes = new StringJoiner(",");
    StringJoiner ranks = new StringJoiner(";");
    ranksByPod.forEach(
        (pod, its) -> {
          nodes.add(names.nodeOf(pod));
          ranks.add(its.toString());
        });
    String folder = names.folder() + "/" + group.group();
    int size = group.pods().size();
    return new ArrayList<>(
        List.of(
            Info.of("pmix.jobid", names.namespaceOf(group.group())),
            Info.of("pmix.job.size", Pmix.UINT32, size),
            Info.of("pmix.max.size", Pmix.UINT32, Math.max(size, group.universe())),
            Info.of("pmix.univ.size", Pmix.UINT32, group.universe()),
            Info.of("pmix.num.nodes", Pmix.UINT32, ranksByPod.size()),
            Info.of("pmix.nmap", regexOf(nodes.toString(), true, memory)),
            Info.of("pmix.pmap", regexOf(ranks.toString(), false, memory)),
            Info.of("pmix.tmpdir", folder),
            Info.of("pmix.nsdir", folder + "/ranks"),
            new Info("pmix.tdir.rmclean", Value.TRUE)));
  }

  private List<Info> ofRank(Namespace group, LocalRank rank, Allocations memory) {
    List<Info> infos = new ArrayList<>();
    infos.add(Info.of("pmix.rank", Pmix.PROC_RANK, rank.rank()));
    infos.add(Info.of("pmix.appnum", Pmix.UINT32, rank.program()));
    infos.add(Info.of("pmix.lrank", Pmix.UINT16, localRankOf(group, rank)));
    infos.add(Info.of("pmix.nrank", Pmix.UINT16, rank.nodeRank()));
    infos.add(Info.of("pmix.hname", names.host()));
    if (!rank.cpus().isEmpty()) {
      String cpuset = "hwloc:" + rank.cpus();
      infos.add(Info.of("pmix.cpuset", cpuset));
      infos.add(Info.of("pmix.locstr", localityOf(cpuset, memory)));
    }
    return infos;
  }

  /** A pod's ranks of one group are started together. */
  private static int localRankOf(Namespace group, LocalRank rank) {
    return rank.nodeRank() - group.here().getFirst().nodeRank();
  }

  /** The packages, caches and cores that these CPUs belong to. */
  private String localityOf(String cpus, Allocations memory) {
    long cpuset = memory.allocate(CPUSET_BYTES);
    long result = memory.allocate(Long.BYTES);
    library.check(
        "PMIx_Parse_cpuset_string", pmix.PMIx_Parse_cpuset_string(memory.copyOf(cpus), cpuset));
    library.check(
        "PMIx_server_generate_locality_string",
        pmix.PMIx_server_generate_locality_string(cpuset, result));
    return library.textAt(memory.adopt(library.at(result).getLongLong(0)));
  }

  private String regexOf(String list, boolean ofNodes, Allocations memory) {
    long input = memory.copyOf(list);
    long result = memory.allocate(Long.BYTES);
    library.check(
        "PMIx_generate_regex",
        ofNodes ? pmix.PMIx_generate_regex(input, result) : pmix.PMIx_generate_ppn(input, result));
    return library.textAt(memory.adopt(library.at(result).getLongLong(0)));
  }
}
