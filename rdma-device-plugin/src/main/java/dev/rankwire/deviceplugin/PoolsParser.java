package dev.rankwire.deviceplugin;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Reads the pools from JSON. A misspelt selector is refused, since it would select everything. */
final class PoolsParser {
  private static final int MAX_POOLS = 64;
  private static final int MAX_SHARES = 10_000;
  private static final int DEFAULT_SHARES = 64;
  private static final List<String> FIELDS =
      List.of("resource", "shares", "vendors", "drivers", "interfaces", "linkLayers");
  private static final Pattern RESOURCE =
      Pattern.compile(
          "[a-z0-9]([-.a-z0-9]{0,240}[a-z0-9])?/[A-Za-z0-9]([-.\\w]{0,61}[A-Za-z0-9])?");
  private static final Pattern VENDOR = Pattern.compile("[0-9a-f]{4}");

  private final JsonNode json;
  private final String place;

  private PoolsParser(JsonNode json, String place) {
    this.json = json;
    this.place = place;
  }

  /** Throws {@link IllegalArgumentException}, naming the field at fault. */
  static List<Pool> parse(String text) {
    JsonNode list = readTree(text);
    if (!list.isArray() || list.isEmpty() || list.size() > MAX_POOLS) {
      throw new IllegalArgumentException("pools: must be a list of 1 to " + MAX_POOLS + " pools");
    }
    List<Pool> pools = new ArrayList<>();
    Set<String> resources = new HashSet<>();
    for (JsonNode json : list) {
      var parser = new PoolsParser(json, "pools[" + pools.size() + "]");
      Pool pool = parser.pool();
      if (!resources.add(pool.resource())) {
        throw parser.invalid("resource", pool.resource() + " is already another pool's");
      }
      pools.add(pool);
    }
    return pools;
  }

  private static JsonNode readTree(String text) {
    try {
      return new ObjectMapper()
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .readTree(text);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException("pools: not JSON: " + e.getOriginalMessage(), e);
    }
  }

  private Pool pool() {
    for (var field : json.properties()) {
      if (!FIELDS.contains(field.getKey())) {
        throw invalid(field.getKey(), "no such field. A pool has " + String.join(", ", FIELDS));
      }
    }
    return new Pool(
        resource(),
        shares(),
        selector("vendors", this::vendor),
        selector("drivers", name -> name),
        selector("interfaces", name -> name),
        selector("linkLayers", this::linkLayer));
  }

  private String resource() {
    String resource = json.path("resource").asText();
    if (!RESOURCE.matcher(resource).matches()) {
      throw invalid("resource", "must be a name with a domain, such as rankwire.dev/rdma");
    }
    return resource;
  }

  private int shares() {
    if (!json.hasNonNull("shares")) {
      return DEFAULT_SHARES;
    }
    JsonNode shares = json.path("shares");
    if (!shares.isInt() || shares.intValue() < 1 || shares.intValue() > MAX_SHARES) {
      throw invalid("shares", "must be a whole number from 1 to " + MAX_SHARES);
    }
    return shares.intValue();
  }

  private <T> Set<T> selector(String field, Function<String, T> convert) {
    JsonNode list = json.path(field);
    if (json.hasNonNull(field) && !list.isArray()) {
      throw invalid(field, "must be a list");
    }
    Set<T> values = new HashSet<>();
    for (JsonNode value : list) {
      if (!value.isTextual() || value.asText().isEmpty()) {
        throw invalid(field, value + " must be a name. Put a number in quotes");
      }
      values.add(convert.apply(value.asText()));
    }
    return Set.copyOf(values);
  }

  private String vendor(String text) {
    String vendor = Pool.vendorId(text);
    if (!VENDOR.matcher(vendor).matches()) {
      throw invalid("vendors", text + " is not a PCI vendor id, such as 15b3");
    }
    return vendor;
  }

  private LinkLayer linkLayer(String text) {
    return LinkLayer.named(text)
        .orElseThrow(() -> invalid("linkLayers", text + " is neither Ethernet nor InfiniBand"));
  }

  private IllegalArgumentException invalid(String field, String problem) {
    return new IllegalArgumentException(place + "." + field + ": " + problem);
  }
}
