package dev.rankwire.e2e;

/** A small heat job that asks for RDMA in one line, from an image with no libibverbs. */
final class RdmaJobs {
  static final String NAME = "heat";

  private RdmaJobs() {}

  /** Each pod shuns the other's node, so that the data must cross the network. */
  static String manifest(String mode) {
    return """
        apiVersion: rankwire.dev/v1
        kind: MPIJob
        metadata: {name: %s}
        spec:
          pods: 2
          rdma: {mode: %s}
          template:
            spec:
              affinity:
                podAntiAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                    - topologyKey: kubernetes.io/hostname
                      labelSelector: {matchLabels: {rankwire.dev/job: %s}}
              containers:
                - name: main
                  image: rankwire/examples:dev
                  command: [%s]
                  securityContext:
                    runAsNonRoot: true
                    readOnlyRootFilesystem: true
                    allowPrivilegeEscalation: false
                    capabilities: {drop: [ALL]}
                    seccompProfile: {type: RuntimeDefault}
        """
        .formatted(NAME, mode, NAME, "'" + Examples.SMALL_HEAT.replace(" ", "', '") + "'");
  }
}
