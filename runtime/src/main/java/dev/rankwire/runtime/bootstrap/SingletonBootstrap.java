package dev.rankwire.runtime.bootstrap;

import dev.rankwire.pmi.protocol.LinkMessage.Name;
import dev.rankwire.pmi.protocol.LinkMessage.NameOperation;
import dev.rankwire.pmi.protocol.NameService;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A program started with no launcher: a job of one rank. */
final class SingletonBootstrap implements Bootstrap {
  private final NameService names = new NameService();
  private final Map<String, String> values = new ConcurrentHashMap<>();

  @Override
  public int rank() {
    return 0;
  }

  @Override
  public int size() {
    return 1;
  }

  @Override
  public int podOf(int rank) {
    return 0;
  }

  @Override
  public void put(String key, String value) {
    values.put(key, value);
  }

  @Override
  public void fence() {}

  @Override
  public @Nullable String get(String key) {
    return values.get(key);
  }

  @Override
  public @Nullable String serviceName(NameOperation operation, String service, String port) {
    synchronized (names) {
      return names.answer(new Name(0, operation, service, port)).value();
    }
  }

  @Override
  public void reportTransport(String name) {}

  @Override
  public void reportWarning(String message) {
    LocalAbort.warn(0, message);
  }

  @Override
  public void abort(int status, String cause) {
    LocalAbort.flush();
    LocalAbort.printCause(0, cause);
    LocalAbort.halt(status);
  }

  @Override
  public void finish() {}
}
