package dev.rankwire.runtime.transport.verbs.rail;

import java.util.ArrayDeque;

/** Native objects, closed in the reverse order of their creation, as libibverbs requires. */
public final class CloseStack implements AutoCloseable {
  private final ArrayDeque<AutoCloseable> open = new ArrayDeque<>();

  public <T extends AutoCloseable> T add(T resource) {
    open.push(resource);
    return resource;
  }

  @Override
  public void close() {
    while (!open.isEmpty()) {
      try {
        open.pop().close();
      } catch (Exception e) {
        throw new IllegalStateException("cannot release a verbs object", e);
      }
    }
  }
}
