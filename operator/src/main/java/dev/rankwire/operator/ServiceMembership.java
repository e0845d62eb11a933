package dev.rankwire.operator;

import dev.rankwire.operator.cluster.ClusterCache;
import io.fabric8.kubernetes.api.model.discovery.v1.Endpoint;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Whether agents can reach this replica. When a kubelet stops, its pods leave their Services and
 * run on, so a leader there would keep the lease while no job could start.
 */
final class ServiceMembership {
  /** A replica that has just started is out of the Service until its kubelet has probed it. */
  private static final Duration TIME_TO_JOIN = Duration.ofSeconds(30);

  private static final Duration INTERVAL = Duration.ofMillis(500);

  private ServiceMembership() {}

  /** Runs {@code giveWay} once the Service has dropped {@code pod}, and has another to send to. */
  static void watch(KubernetesClient client, String namespace, String pod, Runnable giveWay) {
    SharedIndexInformer<EndpointSlice> slices =
        client
            .discovery()
            .v1()
            .endpointSlices()
            .inNamespace(namespace)
            .withLabel("kubernetes.io/service-name", OperatorSettings.SERVICE)
            .withLimit(ClusterCache.PAGE_SIZE)
            .runnableInformer(0)
            // Leading does not wait for this, and an upgrade may grant the right to it late.
            .exceptionHandler((_, _) -> true);
    var _ = slices.start();
    var _ =
        Executors.newSingleThreadScheduledExecutor()
            .scheduleWithFixedDelay(
                () -> {
                  if (isDisplaced(pod, slices.getStore().list())) {
                    giveWay.run();
                  }
                },
                TIME_TO_JOIN.toMillis(),
                INTERVAL.toMillis(),
                TimeUnit.MILLISECONDS);
  }

  /** With no other replica to take over, even one that agents cannot reach keeps statuses true. */
  static boolean isDisplaced(String pod, List<EndpointSlice> slices) {
    List<Endpoint> all =
        slices.stream()
            .flatMap(slice -> Stream.ofNullable(slice.getEndpoints()))
            .flatMap(List::stream)
            .toList();
    List<Endpoint> own =
        all.stream()
            .filter(it -> it.getTargetRef() != null && pod.equals(it.getTargetRef().getName()))
            .toList();
    return !own.isEmpty()
        && own.stream().noneMatch(ServiceMembership::isReady)
        && all.stream().anyMatch(ServiceMembership::isReady);
  }

  /** As for kube-proxy, no word means ready. */
  private static boolean isReady(Endpoint endpoint) {
    return endpoint.getConditions() == null
        || !Boolean.FALSE.equals(endpoint.getConditions().getReady());
  }
}
