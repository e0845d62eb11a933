package dev.rankwire.operator.cluster;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.ObjectMeta;

/**
 * What the operator keeps of a user's object. The client makes it as it parses the object, so that
 * no cache, queue or list holds the object itself, whose size is the user's choice.
 */
@SuppressWarnings("serial")
public abstract class CachedResource implements HasMetadata, Namespaced {
  /** In bytes of JSON. Few jobs that are past this, or whose pods are, are reconciled at once. */
  static final int LARGE = 32 << 10;

  private final ObjectMeta identity = new ObjectMeta();

  CachedResource(ObjectMeta whole) {
    identity.setName(whole.getName());
    identity.setNamespace(whole.getNamespace());
    identity.setUid(whole.getUid());
    identity.setResourceVersion(whole.getResourceVersion());
    identity.setGeneration(whole.getGeneration());
    identity.setCreationTimestamp(whole.getCreationTimestamp());
    identity.setDeletionTimestamp(whole.getDeletionTimestamp());
  }

  /** Has no labels, annotations, owners or finalizers. */
  @Override
  public final ObjectMeta getMetadata() {
    return identity;
  }

  @Override
  public final void setMetadata(ObjectMeta metadata) {
    throw new UnsupportedOperationException("what is cached is shared between threads");
  }

  /** The client calls this on a list's items. The class's annotations already say the same. */
  @Override
  public final void setApiVersion(String version) {}
}
