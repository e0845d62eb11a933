package dev.rankwire.crds.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rankwire.crds.InvalidJobException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.DocumentStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.MappingEndEvent;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.events.SequenceEndEvent;
import org.snakeyaml.engine.v2.events.SequenceStartEvent;
import org.snakeyaml.engine.v2.nodes.Tag;

/**
 * Makes JSON of a YAML parser's events, as kubectl does. The limits are checked as the trees grow,
 * because a few lines of aliases can stand for billions of values.
 */
final class TreeBuilder {
  private static final int MAX_VALUES = 1_000_000;
  private static final int MAX_DEPTH = 100;
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final Set<String> TAGS_OF_NON_STRINGS =
      Set.of(Tag.INT.getValue(), Tag.FLOAT.getValue(), Tag.BOOL.getValue(), Tag.NULL.getValue());

  private final Iterator<Event> events;
  private final Map<Anchor, JsonNode> anchors = new HashMap<>();
  private int values;
  private long characters;

  private TreeBuilder(Iterator<Event> events) {
    this.events = events;
  }

  /** Leaves out the documents that are empty. */
  static List<JsonNode> documentsOf(Iterator<Event> events) {
    TreeBuilder builder = new TreeBuilder(events);
    List<JsonNode> documents = new ArrayList<>();
    while (events.hasNext()) {
      if (events.next() instanceof DocumentStartEvent) {
        builder.anchors.clear();
        documents.add(builder.tree(events.next(), 0));
      }
    }
    documents.removeIf(JsonNode::isNull);
    return documents;
  }

  private JsonNode tree(Event start, int depth) {
    if (start instanceof AliasEvent alias) {
      return expand(alias, depth);
    }
    count(start instanceof ScalarEvent scalar ? scalar.getValue() : "", depth);
    JsonNode tree =
        switch (start) {
          case ScalarEvent scalar -> scalar(scalar);
          case SequenceStartEvent _ -> sequence(depth);
          default -> mapping(depth);
        };
    ((NodeEvent) start).getAnchor().ifPresent(anchor -> anchors.put(anchor, tree));
    return tree;
  }

  private static JsonNode scalar(ScalarEvent scalar) {
    String text = Scalars.showDashes(scalar.getValue());
    return scalar.getTag().map(TAGS_OF_NON_STRINGS::contains).orElse(scalar.isPlain())
        ? Scalars.valueOf(text)
        : NODES.textNode(text);
  }

  private ArrayNode sequence(int depth) {
    ArrayNode array = NODES.arrayNode();
    for (Event item = events.next(); !(item instanceof SequenceEndEvent); item = events.next()) {
      array.add(tree(item, depth + 1));
    }
    return array;
  }

  /** What comes later wins, be it a key or a merge. */
  private ObjectNode mapping(int depth) {
    ObjectNode object = NODES.objectNode();
    for (Event key = events.next(); !(key instanceof MappingEndEvent); key = events.next()) {
      JsonNode name = tree(key, depth + 1);
      JsonNode value = tree(events.next(), depth + 1);
      if (key instanceof ScalarEvent scalar && scalar.isPlain() && name.asText().equals("<<")) {
        merge(value, object, key);
      } else if (name.isContainerNode() || name.isNull()) {
        throw refusal(key, "a key must be a string, a number or a boolean");
      } else {
        object.set(name.asText(), value);
      }
    }
    return object;
  }

  /** Within a list of mappings, the first wins. */
  private static void merge(JsonNode value, ObjectNode into, Event key) {
    for (JsonNode each :
        value.isArray() ? value.valueStream().toList().reversed() : List.of(value)) {
      if (!(each instanceof ObjectNode mapping)) {
        throw refusal(key, "<< needs a mapping, or a list of mappings");
      }
      into.setAll(mapping);
    }
  }

  private JsonNode expand(AliasEvent alias, int depth) {
    JsonNode original = anchors.get(alias.getAlias());
    if (original == null) {
      throw refusal(alias, "*" + alias.getAlias() + " must come after the value that it names");
    }
    countAll(original, depth);
    return original.deepCopy();
  }

  private void countAll(JsonNode tree, int depth) {
    count(tree.asText(), depth);
    tree.fieldNames().forEachRemaining(name -> count(name, depth));
    tree.forEach(member -> countAll(member, depth + 1));
  }

  private void count(String text, int depth) {
    characters += text.length();
    if (++values > MAX_VALUES || depth > MAX_DEPTH || characters > ManifestReader.MAX_BYTES) {
      throw new InvalidJobException(
          "has more than %d values, %d levels or %d MiB once its aliases are expanded"
              .formatted(MAX_VALUES, MAX_DEPTH, ManifestReader.MAX_BYTES >> 20));
    }
  }

  private static InvalidJobException refusal(Event at, String problem) {
    return new InvalidJobException(
        "line " + (at.getStartMark().orElseThrow().getLine() + 1) + ": " + problem);
  }
}
