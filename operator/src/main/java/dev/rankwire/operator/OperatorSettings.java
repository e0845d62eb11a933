package dev.rankwire.operator;

import dev.rankwire.crds.RdmaSpec;
import dev.rankwire.crds.kubeflow.GangScheduler;
import dev.rankwire.operator.pod.PodSettings;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The operator's configuration, which the chart passes as environment variables.
 *
 * @param namespace where the operator runs, and keeps its lease and key
 * @param watchNamespace the only namespace whose jobs it runs, or null for all
 * @param kubeflow whether it runs Kubeflow's MPIJobs too
 * @param kubeflowGang the gang scheduler for those, if any
 */
record OperatorSettings(
    String namespace,
    @Nullable String watchNamespace,
    PodSettings pods,
    boolean kubeflow,
    @Nullable GangScheduler kubeflowGang) {
  static final String SERVICE = "rankwire-operator";
  static final int PMI_PORT = 7471;
  static final int HTTP_PORT = 8080;

  static OperatorSettings from(Map<String, String> environment) {
    String namespace = required(environment, "RANKWIRE_OPERATOR_NAMESPACE");
    String watched = environment.getOrDefault("RANKWIRE_OPERATOR_WATCH_NAMESPACE", "");
    String retention = environment.getOrDefault("RANKWIRE_OPERATOR_POD_RETENTION_SECONDS", "");
    PodSettings pods =
        new PodSettings(
            required(environment, "RANKWIRE_OPERATOR_DISTRIBUTION_IMAGE"),
            required(environment, "RANKWIRE_OPERATOR_PULL_POLICY"),
            Pattern.compile(",")
                .splitAsStream(environment.getOrDefault("RANKWIRE_OPERATOR_PULL_SECRETS", ""))
                .filter(name -> !name.isEmpty())
                .toList(),
            SERVICE + "." + namespace + ".svc:" + PMI_PORT,
            new KubernetesSerialization()
                .unmarshal(
                    required(environment, "RANKWIRE_OPERATOR_RDMA_DEFAULTS"), RdmaSpec.class),
            retention.isEmpty() ? null : Duration.ofSeconds(Long.parseLong(retention)));
    String gang = environment.getOrDefault("RANKWIRE_OPERATOR_KUBEFLOW_GANG", "");
    return new OperatorSettings(
        namespace,
        watched.isEmpty() ? null : watched,
        pods,
        Boolean.parseBoolean(environment.get("RANKWIRE_OPERATOR_KUBEFLOW")),
        GangScheduler.named(gang));
  }

  private static String required(Map<String, String> environment, String name) {
    String value = environment.get(name);
    if (value == null || value.isBlank()) {
      throw new IllegalArgumentException(name + " is not set. The chart charts/rankwire sets it.");
    }
    return value;
  }
}
