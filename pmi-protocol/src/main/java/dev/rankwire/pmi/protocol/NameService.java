package dev.rankwire.pmi.protocol;

import dev.rankwire.pmi.protocol.LinkMessage.Name;
import dev.rankwire.pmi.protocol.LinkMessage.Value;
import java.util.HashMap;
import java.util.Map;

/** The service names that a job's ranks have published. Unlike keys, they need no barrier. */
public final class NameService {
  private static final int MAX_NAMES = 4096;

  private final Map<String, String> ports = new HashMap<>();

  /** The answer holds the name's port, or null if the request failed. */
  public Value answer(Name request) {
    String port =
        switch (request.operation()) {
          case PUBLISH ->
              ports.size() < MAX_NAMES && ports.putIfAbsent(request.name(), request.port()) == null
                  ? request.port()
                  : null;
          case UNPUBLISH -> ports.remove(request.name());
          case LOOKUP -> ports.get(request.name());
        };
    return new Value(request.request(), port);
  }
}
