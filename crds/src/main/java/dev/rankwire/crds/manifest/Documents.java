package dev.rankwire.crds.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rankwire.crds.InvalidJobException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Turns a file of YAML, of which JSON is a part, into JSON trees. */
final class Documents {
  /** The parser copies a scalar once for each buffer that it spans. */
  private static final int BUFFER_LENGTH = 1 << 20;

  private Documents() {}

  static List<JsonNode> parse(byte[] bytes) {
    LoadSettings settings =
        LoadSettings.builder()
            .setCodePointLimit(ManifestReader.MAX_BYTES)
            .setBufferSize(Math.clamp(bytes.length, 2, BUFFER_LENGTH))
            .build();
    try {
      String text = new YamlUnicodeReader(new ByteArrayInputStream(bytes)).readAllAsString();
      // Files that were joined with cat have a byte-order mark at the start of each part.
      text = Scalars.hideDashes(text.replace("\n\uFEFF", "\n"));
      return TreeBuilder.documentsOf(new Parse(settings).parseString(text).iterator());
    } catch (IOException e) {
      throw new InvalidJobException("is neither UTF-8 nor UTF-16 text. Save it as UTF-8.", e);
    } catch (YamlEngineException e) {
      throw new InvalidJobException("is not valid YAML or JSON: " + describe(e), e);
    }
  }

  /** A sentence to add to an error, or none. Text that is copied from a web page often needs it. */
  static String hiddenCauseIn(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    int found = text.indexOf('\u00a0');
    return found < 0
        ? ""
        : ". Line %d has a no-break space, which does not count as a space."
            .formatted(text.substring(0, found + 1).lines().count());
  }

  /** The library's own message has several lines, and a pointer that means nothing in one. */
  private static String describe(YamlEngineException failure) {
    if (!(failure instanceof MarkedYamlEngineException marked)
        || marked.getProblemMark().isEmpty()) {
      return String.valueOf(failure.getMessage());
    }
    Mark at = marked.getProblemMark().get();
    return "line %d, column %d: %s%s"
        .formatted(
            at.getLine() + 1,
            at.getColumn() + 1,
            marked.getProblem(),
            marked
                .getContextMark()
                .filter(start -> start.getLine() != at.getLine())
                .map(
                    start ->
                        ", "
                            + marked.getContext()
                            + " that starts in line "
                            + (start.getLine() + 1))
                .orElse(""));
  }
}
