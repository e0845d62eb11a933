package dev.rankwire.pmi.protocol;

import static dev.rankwire.pmi.protocol.LinkCodec.fields;
import static dev.rankwire.pmi.protocol.LinkCodec.text;

import dev.rankwire.pmi.protocol.LinkMessage.AboutGroups;
import dev.rankwire.pmi.protocol.LinkMessage.InGroup;
import dev.rankwire.pmi.protocol.LinkMessage.Launch;
import dev.rankwire.pmi.protocol.LinkMessage.Spawn;
import dev.rankwire.pmi.protocol.LinkMessage.Spawned;
import dev.rankwire.pmi.protocol.SpawnRequest.Program;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The part of {@link LinkCodec} for {@link AboutGroups}. A list is its length and its items. */
final class GroupCodec {
  private static final int SPAWN = 40;
  private static final int LAUNCH = 41;
  private static final int SPAWNED = 42;
  private static final int IN_GROUP = 43;

  private GroupCodec() {}

  static byte[] encode(AboutGroups message) {
    return switch (message) {
      case Spawn m -> fields(SPAWN, with(new ArrayList<>(List.of(m.request())), m.what()));
      case Launch(ProcessGroup group) -> {
        List<Object> head = new ArrayList<>(List.of(group.number(), group.firstRank()));
        addList(head, group.pods());
        yield fields(LAUNCH, with(head, group.request()));
      }
      case Spawned m -> fields(SPAWNED, m.request(), m.obstacle());
      case InGroup m -> {
        byte[] head = fields(IN_GROUP, m.group());
        byte[] inner = LinkCodec.encode(m.message());
        yield ByteBuffer.allocate(head.length + inner.length).put(head).put(inner).array();
      }
    };
  }

  static AboutGroups decode(int tag, ByteBuffer in) {
    return switch (tag) {
      case SPAWN -> new Spawn(in.getInt(), request(in));
      case LAUNCH ->
          new Launch(new ProcessGroup(in.getInt(), in.getInt(), list(in, in::getInt), request(in)));
      case SPAWNED -> new Spawned(in.getInt(), text(in));
      default -> {
        int group = in.getInt();
        if (in.hasRemaining() && in.get(in.position()) == IN_GROUP) {
          throw new ProtocolException("process groups do not nest");
        }
        yield new InGroup(group, LinkCodec.decode(in));
      }
    };
  }

  private static Object[] with(List<Object> out, SpawnRequest request) {
    out.add(request.programs().size());
    for (Program program : request.programs()) {
      addList(out, program.words());
      out.add(program.ranks());
      addPairs(out, program.hints());
    }
    addPairs(out, request.presets());
    return out.toArray();
  }

  private static void addList(List<Object> out, List<?> items) {
    out.add(items.size());
    out.addAll(items);
  }

  private static void addPairs(List<Object> out, Map<String, String> pairs) {
    out.add(pairs.size());
    pairs.forEach((key, value) -> out.addAll(List.of(key, value)));
  }

  private static SpawnRequest request(ByteBuffer in) {
    return new SpawnRequest(
        list(in, () -> new Program(list(in, () -> text(in)), in.getInt(), pairs(in))), pairs(in));
  }

  /** Grows as it reads, so a false length takes no memory. */
  private static <T> List<T> list(ByteBuffer in, Supplier<T> item) {
    List<T> items = new ArrayList<>();
    for (int left = in.getInt(); left > 0; left--) {
      items.add(item.get());
    }
    return items;
  }

  private static Map<String, String> pairs(ByteBuffer in) {
    Map<String, String> pairs = new LinkedHashMap<>();
    list(in, () -> Map.entry(text(in), text(in)))
        .forEach(pair -> pairs.put(pair.getKey(), pair.getValue()));
    return pairs;
  }
}
