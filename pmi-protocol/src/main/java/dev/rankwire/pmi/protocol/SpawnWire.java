package dev.rankwire.pmi.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rankwire.pmi.protocol.SpawnRequest.Program;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** A {@link SpawnRequest} in PMI. Bad fields are a {@link ProtocolException}. */
public final class SpawnWire {
  /**
   * PMI-1 ends a value at a line feed. Rankwire's runtime sends each as NUL, which no argument can
   * hold, and says so in this field.
   */
  private static final String NUL_IS_LINE_FEED = "nul_is_line_feed";

  private SpawnWire() {}

  /** PMI-1 sends one request for each program, and only the last is answered. */
  public static byte[] encodeV1(SpawnRequest request) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    int sent = 0;
    for (Program program : request.programs()) {
      Map<String, Object> fields = new LinkedHashMap<>();
      fields.put("mcmd", "spawn");
      fields.put("nprocs", program.ranks());
      fields.put("execname", program.words().getFirst());
      fields.put("totspawns", request.programs().size());
      fields.put("spawnssofar", ++sent);
      fields.put("argcnt", program.words().size() - 1);
      for (int i = 1; i < program.words().size(); i++) {
        fields.put("arg" + i, program.words().get(i));
      }
      if (sent == 1) {
        addPairs(fields, "preput", request.presets());
      }
      addPairs(fields, "info", program.hints());
      if (fields.values().stream().anyMatch(value -> value.toString().contains("\n"))) {
        fields.put(NUL_IS_LINE_FEED, 1);
      }
      fields.forEach(
          (name, value) ->
              out.writeBytes(
                  ((name + "=" + value).replace('\n', '\0') + "\n").getBytes(ISO_8859_1)));
      out.writeBytes("endcmd\n".getBytes(ISO_8859_1));
    }
    return out.toByteArray();
  }

  /** The request that all the parts of one PMI-1 spawn make. */
  public static SpawnRequest decodeV1(List<PmiMessage> parts) {
    List<Program> programs = new ArrayList<>();
    Map<String, String> presets = new LinkedHashMap<>();
    for (PmiMessage sent : parts) {
      PmiMessage part =
          sent.optional(NUL_IS_LINE_FEED) == null
              ? sent
              : changeValues(sent, value -> value.replace('\0', '\n'));
      List<String> words = new ArrayList<>(List.of(part.text("execname")));
      for (int i = 1; i <= count(part, "argcnt"); i++) {
        words.add(part.text("arg" + i));
      }
      presets.putAll(pairs(part, "preput_num", "preput_key_", "preput_val_"));
      programs.add(
          new Program(
              words, part.number("nprocs"), pairs(part, "info_num", "info_key_", "info_val_")));
    }
    return new SpawnRequest(programs, presets);
  }

  /** PMI-2 sends one request, whose fields {@link PmiWire} has numbered by program. */
  public static SpawnRequest decodeV2(PmiMessage request) {
    List<Program> programs = new ArrayList<>();
    for (int program = 1; program <= request.number("ncmds"); program++) {
      String of = program + ".";
      List<String> words = new ArrayList<>(List.of(request.text(of + "subcmd")));
      for (int i = 0; i < count(request, of + "argc"); i++) {
        words.add(request.text(of + "argv" + i));
      }
      programs.add(
          new Program(
              words,
              request.number(of + "maxprocs"),
              pairs(request, of + "infokeycount", of + "infokey", of + "infoval")));
    }
    return new SpawnRequest(programs, pairs(request, "preputcount", "ppkey", "ppval"));
  }

  private static void addPairs(Map<String, Object> fields, String kind, Map<String, String> pairs) {
    fields.put(kind + "_num", pairs.size());
    int index = 0;
    for (Map.Entry<String, String> pair : pairs.entrySet()) {
      fields.put(kind + "_key_" + index, pair.getKey());
      fields.put(kind + "_val_" + index++, pair.getValue());
    }
  }

  private static Map<String, String> pairs(
      PmiMessage message, String count, String key, String value) {
    Map<String, String> pairs = new LinkedHashMap<>();
    for (int i = 0; i < count(message, count); i++) {
      pairs.put(message.text(key + i), message.text(value + i));
    }
    return pairs;
  }

  /** Clients leave out a count of zero. */
  private static int count(PmiMessage message, String name) {
    return message.optional(name) == null ? 0 : message.number(name);
  }

  private static PmiMessage changeValues(PmiMessage message, UnaryOperator<String> change) {
    Map<String, String> fields = new LinkedHashMap<>(message.fields());
    fields.replaceAll((_, value) -> change.apply(value));
    return new PmiMessage(message.command(), fields);
  }
}
