package dev.rankwire.operator.cluster;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Listable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** Makes many requests at once, and treats the answers that are no failure as success. */
final class Requests {
  static final int NOT_FOUND = 404;
  static final int CONFLICT = 409;

  /** For one job, so that a large one cannot take all of the API server's attention. */
  private static final int MAX_IN_FLIGHT = 16;

  private Requests() {}

  /** Runs {@code request}, ignoring a refusal with the status {@code harmless}. */
  static void ignoring(int harmless, Runnable request) {
    try {
      request.run();
    } catch (KubernetesClientException e) {
      if (e.getCode() != harmless) {
        throw e;
      }
    }
  }

  /** Reads a list in pages, all of which show the same moment. */
  static <T extends HasMetadata> List<T> list(Listable<KubernetesResourceList<T>> selection) {
    List<T> items = new ArrayList<>();
    String next = null;
    do {
      KubernetesResourceList<T> page =
          selection.list(
              new ListOptionsBuilder()
                  .withLimit(ClusterCache.PAGE_SIZE)
                  .withContinue(next)
                  .build());
      items.addAll(page.getItems());
      next = page.getMetadata().getContinue();
    } while (next != null && !next.isEmpty());
    return items;
  }

  /** Makes the request for each item, and then throws the first item's failure, if any. */
  static <T> void forEach(Collection<T> items, Consumer<T> request) {
    try (ExecutorService threads =
        Executors.newFixedThreadPool(MAX_IN_FLIGHT, Thread.ofVirtual().factory())) {
      List<CompletableFuture<Void>> answers =
          items.stream()
              .map(item -> CompletableFuture.runAsync(() -> request.accept(item), threads))
              .toList();
      answers.forEach(CompletableFuture::join);
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
