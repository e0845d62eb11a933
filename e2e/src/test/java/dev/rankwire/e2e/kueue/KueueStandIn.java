package dev.rankwire.e2e.kueue;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Plays Kueue for the tests that need it: its CRDs, its scheduler and its webhook for pods. Like
 * Kueue, it leaves the duties of a job's controller to that controller.
 */
public final class KueueStandIn implements AutoCloseable {
  /** The stand-in's CRDs have this label, and it serves the namespaces that have it. */
  public static final String LABEL = "rankwire.dev/kueue-stand-in";

  private final ScheduledExecutorService loop = Executors.newSingleThreadScheduledExecutor();
  private final PodWebhook webhook;

  public KueueStandIn(KubernetesClient client) {
    for (Kind kind : Kind.values()) {
      String scope = kind.namespaced ? "Namespaced" : "Cluster";
      client
          .resource(
              """
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata:
        name: %s.kueue.x-k8s.io
        labels: {%s: "true"}
      spec:
        group: kueue.x-k8s.io
        scope: %s
        names: {kind: %s, plural: %1$s}
        versions:
          - name: v1beta2
            served: true
            storage: true
            subresources: {status: {}}
            schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
      """
                  .formatted(kind.plural, LABEL, scope, kind))
          .serverSideApply();
    }
    try {
      webhook = new PodWebhook(client);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    var _ = loop.scheduleWithFixedDelay(() -> cycle(client), 0, 500, TimeUnit.MILLISECONDS);
  }

  /** Whether someone has installed Kueue itself, against which the same tests then run. */
  public static boolean isSuperfluous(KubernetesClient client) {
    var crd =
        client
            .apiextensions()
            .v1()
            .customResourceDefinitions()
            .withName("workloads.kueue.x-k8s.io")
            .get();
    return crd != null && !crd.getMetadata().getLabels().containsKey(LABEL);
  }

  private static void cycle(KubernetesClient client) {
    try {
      new SchedulingCycle(client, Instant.now()).run();
    } catch (KubernetesClientException e) {
      // A lost race with the operator or a test, which the next cycle sees.
    } catch (RuntimeException e) {
      System.err.println("Kueue's stand-in failed: " + e);
    }
  }

  @Override
  public void close() {
    loop.close();
    webhook.close();
  }
}
