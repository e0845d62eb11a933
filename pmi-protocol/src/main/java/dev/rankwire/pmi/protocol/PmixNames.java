package dev.rankwire.pmi.protocol;

/**
 * The names by which PMIx knows a job's parts, as one pod sees them. The agent puts them into its
 * ranks' variables before the server has started.
 *
 * @param job what every namespace of the attempt starts with
 * @param host this pod's host name
 * @param folder where this pod's server and ranks keep their files
 */
public record PmixNames(String job, int pod, String host, String folder) {
  /** Gives the server {@code job}, which is a secret, and so not for its command line. */
  public static final String JOB_VARIABLE = "RANKWIRE_PMIX_JOB";

  /** No host name has an underscore, so this pod's own differs from every such name. */
  private static final String OTHER_POD = "pod_";

  /** Open MPI 5 takes the number after the @ for the job's, so no two groups hash alike. */
  public String namespaceOf(int group) {
    return job + "@" + (group + 1);
  }

  /** Negative for the server's own, and for a namespace that is not of this attempt. */
  public int groupOf(String namespace) {
    return numberAfter(job + "@", namespace) - 1;
  }

  public String serverNamespace() {
    return namespaceOf(-1);
  }

  public String nodeOf(int index) {
    return index == pod ? host : OTHER_POD + index;
  }

  /** The index of the pod with this name, or -1. */
  public int podOf(String node) {
    return node.equals(host) ? pod : numberAfter(OTHER_POD, node);
  }

  private static int numberAfter(String prefix, String text) {
    try {
      return text.startsWith(prefix) ? Integer.parseInt(text.substring(prefix.length())) : -1;
    } catch (NumberFormatException none) {
      return -1;
    }
  }
}
