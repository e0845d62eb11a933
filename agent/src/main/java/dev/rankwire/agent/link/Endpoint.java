package dev.rankwire.agent.link;

/** A host's name or address, and a port. */
public record Endpoint(String host, int port) {
  /** Reads {@code host:port}. An IPv6 address may be in brackets. */
  public static Endpoint parse(String text) {
    int colon = text.lastIndexOf(':');
    String digits = text.substring(colon + 1);
    int port = digits.matches("[0-9]{1,5}") ? Integer.parseInt(digits) : 0;
    if (colon < 1 || port < 1 || port > 0xffff) {
      throw new IllegalArgumentException("'" + text + "' is not of the form host:port");
    }
    return new Endpoint(text.substring(0, colon).replace("[", "").replace("]", ""), port);
  }

  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
