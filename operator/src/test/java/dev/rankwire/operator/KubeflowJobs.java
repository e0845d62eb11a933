package dev.rankwire.operator;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rankwire.crds.kubeflow.KubeflowJob;

/** Kubeflow jobs for tests, written as YAML. */
public final class KubeflowJobs {
  private static final String BASE =
      """
      apiVersion: kubeflow.org/v2beta1
      kind: MPIJob
      metadata: {name: pi, namespace: team, uid: u1}
      spec:
        mpiReplicaSpecs:
          Launcher:
            template: {spec: {containers: [{name: main, image: app, command: [mpirun, pi]}]}}
          Worker:
            replicas: 2
            template: {spec: {containers: [{name: main, image: app}]}}
      """;

  public static final String LAUNCHER = "/mpiReplicaSpecs/Launcher";
  public static final String WORKER = "/mpiReplicaSpecs/Worker";
  public static final String POD = "/template/spec";
  public static final String MAIN = POD + "/containers/0";

  private KubeflowJobs() {}

  /** A launcher and two workers, with these fields in the spec, in flow style. */
  public static KubeflowJob job(String fields) {
    return set(Jobs.YAML.unmarshal(BASE, KubeflowJob.class), "", fields);
  }

  /** Sets fields of the object at this place in the spec. */
  public static KubeflowJob set(KubeflowJob job, String pointer, String fields) {
    ((ObjectNode) job.getSpec())
        .withObject(JsonPointer.compile(pointer))
        .setAll(
            Jobs.YAML
                .unmarshal("fields: {" + fields + "}", ObjectNode.class)
                .withObject("/fields"));
    return job;
  }
}
