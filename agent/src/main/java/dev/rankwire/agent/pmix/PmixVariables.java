package dev.rankwire.agent.pmix;

import dev.rankwire.agent.rank.RankIdentity;
import dev.rankwire.pmi.protocol.PmixNames;
import java.util.List;
import java.util.Map;

/**
 * The variables that lead a rank to the PMIx server. They are those of {@code
 * PMIx_server_setup_fork}, which cannot be asked, since the server starts after the ranks.
 */
final class PmixVariables {
  /** The only store that needs no files, and that every version of the library can read. */
  static final String DATA_STORE = "hash";

  static final String SECURITY = "native";

  /** What a pod's folder for PMIx is called, before its random part. */
  static final String FOLDER = "/rankwire-pmix-";

  /**
   * The encoding of version 3, which Open MPI 4's own client has, and every later one too. All must
   * use the same, because the library encodes an answer that had to wait in its own, whoever asked.
   */
  static final String ENCODING = "v3";

  /** A client takes the encoding of the latest such variable that it finds. */
  private static final String ADDRESS = "PMIX_SERVER_URI";

  /**
   * Open MPI names these files by the host, which pods may share, and leaves them if it crashes.
   */
  private static final List<String> SHARED_MEMORY_FOLDERS =
      List.of(
          "OMPI_MCA_btl_vader_backing_directory",
          "OMPI_MCA_btl_sm_backing_directory",
          "OMPI_MCA_osc_sm_backing_directory",
          "OMPI_MCA_osc_rdma_backing_directory");

  private PmixVariables() {}

  static void set(
      Map<String, String> variables, PmixNames names, int port, int group, RankIdentity rank) {
    String address = names.serverNamespace() + "." + names.pod() + ";tcp4://127.0.0.1:" + port;
    variables.remove(ADDRESS + "4");
    variables.remove(ADDRESS + "41");
    variables.put(ADDRESS + "3", address);
    variables.put("PMIX_NAMESPACE", names.namespaceOf(group));
    variables.put("PMIX_RANK", Integer.toString(rank.rank()));
    variables.put("PMIX_HOSTNAME", names.host());
    // The oldest library that the server runs on. Clients tell no later versions apart.
    variables.put("PMIX_VERSION", "4.2.0");
    variables.put("PMIX_SECURITY_MODE", SECURITY);
    variables.put("PMIX_GDS_MODULE", DATA_STORE);
    variables.put("PMIX_BFROP_BUFFER_TYPE", "PMIX_BFROP_BUFFER_NON_DESC");
    // A client of version 3 would give the server only 4 s to start.
    variables.putIfAbsent("PMIX_MCA_ptl_tcp_handshake_wait_time", "600");
    if (!System.getProperty("user.home").startsWith("/")) {
      // A client crashes for a user with neither an account nor this. Container runtimes set the
      // same.
      variables.putIfAbsent("HOME", "/");
    }
    // MPICH 5 refuses to choose when both are offered. Its other names for this setting win.
    variables.putIfAbsent("MPICH_PMI_VERSION", "1");
    configureOpenMpi(variables, names.folder(), rank);
  }

  /** Open MPI shuns the loopback interface, which may be all that one machine's pods have. */
  static void keepOnLoopback(Map<String, String> variables) {
    if (!variables.containsKey("OMPI_MCA_btl_tcp_if_exclude")) {
      variables.putIfAbsent("OMPI_MCA_btl_tcp_if_include", "lo");
    }
  }

  private static void configureOpenMpi(
      Map<String, String> variables, String folder, RankIdentity rank) {
    // This component makes Open MPI 4 run alone under any launcher that it does not know.
    variables.putIfAbsent("OMPI_MCA_schizo", "^orte");
    // The agent binds ranks, if they are to be bound.
    variables.putIfAbsent("OMPI_MCA_hwloc_base_binding_policy", "none");
    // A spawned rank is given its parent's variables, which may be of another pod or size.
    variables.remove("OMPI_MCA_orte_ess_num_procs");
    for (String name : SHARED_MEMORY_FOLDERS) {
      if (variables.getOrDefault(name, FOLDER).contains(FOLDER)) {
        variables.remove(name);
        if (rank.localSize() > 1) {
          variables.put(name, folder);
        }
      }
    }
  }
}
