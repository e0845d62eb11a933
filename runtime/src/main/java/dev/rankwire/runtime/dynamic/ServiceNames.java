package dev.rankwire.runtime.dynamic;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.pmi.protocol.LinkMessage.NameOperation;
import dev.rankwire.pmi.protocol.PmiWire;
import dev.rankwire.runtime.bootstrap.Bootstrap;
import dev.rankwire.runtime.bootstrap.BootstrapException;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.net.URLDecoder;
import java.net.URLEncoder;
import org.jspecify.annotations.Nullable;

/** Names for ports, which the launcher keeps for all process groups of a job. */
public record ServiceNames(Bootstrap bootstrap) {
  public void publish(String service, String port) {
    if (ask(NameOperation.PUBLISH, service, port) == null) {
      throw new MpiFailure(
          ErrorClass.SERVICE,
          "cannot publish '" + service + "': the name is taken, or the job has too many");
    }
  }

  public void unpublish(String service, String port) {
    if (!port.equals(find(service)) || ask(NameOperation.UNPUBLISH, service, port) == null) {
      throw new MpiFailure(ErrorClass.SERVICE, "'" + service + "' is not published for that port");
    }
  }

  public String lookUp(String service) {
    String port = find(service);
    if (port == null) {
      throw new MpiFailure(ErrorClass.NAME, "no rank of this job has published '" + service + "'");
    }
    return port;
  }

  private @Nullable String find(String service) {
    String port = ask(NameOperation.LOOKUP, service, "none");
    try {
      return port == null ? null : URLDecoder.decode(port, UTF_8);
    } catch (IllegalArgumentException publishedByAnotherLibrary) {
      return port;
    }
  }

  private @Nullable String ask(NameOperation operation, String service, String port) {
    try {
      return bootstrap.serviceName(operation, escape(service), escape(port));
    } catch (BootstrapException e) {
      throw new MpiFailure(ErrorClass.OTHER, String.valueOf(e.getMessage()), e);
    }
  }

  /** PMI cannot carry a space, among others. */
  private static String escape(String name) {
    String escaped = URLEncoder.encode(name, UTF_8);
    if (escaped.isEmpty() || escaped.length() >= PmiWire.MAX_VALUE_LENGTH) {
      throw new MpiFailure(
          ErrorClass.ARG,
          "the name of a service or port takes 1 to %d bytes when it is URL-encoded"
              .formatted(PmiWire.MAX_VALUE_LENGTH - 1));
    }
    return escaped;
  }
}
