package dev.rankwire.operator.cluster;

import dev.rankwire.operator.pod.KubernetesMessages;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.function.Consumer;

/**
 * Creates objects that a job owns. An API server that checks the right to block an owner's deletion
 * learns of a new kind only every 30 seconds, and refuses until then. So a job that comes right
 * after the installation goes without that block, which only a foreground deletion heeds.
 */
final class OwnedObjects {

  private OwnedObjects() {}

  static <T extends HasMetadata> void create(T object, Consumer<T> request) {
    try {
      request.accept(object);
    } catch (KubernetesClientException e) {
      if (e.getStatus() == null
          || !KubernetesMessages.isOwnerKindUnknown(String.valueOf(e.getStatus().getMessage()))) {
        throw e;
      }
      object.getMetadata().getOwnerReferences().forEach(owner -> owner.setBlockOwnerDeletion(null));
      request.accept(object);
    }
  }
}
