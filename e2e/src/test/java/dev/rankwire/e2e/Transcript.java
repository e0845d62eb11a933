package dev.rankwire.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.commonmark.node.FencedCodeBlock;

/**
 * Follows a page of the manual as a reader would: saves its files, types its commands and compares
 * what they print. The manual's page on testing has the notation.
 */
record Transcript(Page page, boolean onCluster) {
  private static final Pattern FILE = Pattern.compile("title=\"([\\w.-]+)\"");
  private static final String PROMPT = "$ ";

  /** The pages that have commands for a cluster, or else for this machine. */
  static List<Transcript> all(boolean onCluster) throws IOException {
    return Page.all().stream()
        .map(page -> new Transcript(page, onCluster))
        .filter(each -> each.page.blocks().stream().anyMatch(each::isTyped))
        .toList();
  }

  void follow(Path folder, Map<String, String> variables) throws IOException {
    Command.of("sh", "-c", "cp -r examples examples/target/examples.jar \"$0\"", folder.toString())
        .run()
        .orThrow();
    for (FencedCodeBlock block : page.blocks()) {
      Matcher file = FILE.matcher(block.getInfo());
      if (file.find()) {
        Files.writeString(folder.resolve(file.group(1)), block.getLiteral());
      } else if (isTyped(block)) {
        type(block, folder, variables);
      }
    }
  }

  private boolean isTyped(FencedCodeBlock block) {
    return has(block, "console") && has(block, "cluster") == onCluster;
  }

  private static boolean has(FencedCodeBlock block, String word) {
    return List.of(block.getInfo().split(" ")).contains(word);
  }

  private static void type(FencedCodeBlock block, Path folder, Map<String, String> variables) {
    assertThat(block.getLiteral()).startsWith(PROMPT);
    List<String> steps = List.of(block.getLiteral().replace("\\\n", "").split("\n(?=\\$ )", -1));
    for (int i = 0; i < steps.size(); i++) {
      List<String> lines = new ArrayList<>(steps.get(i).lines().toList());
      Command command =
          Command.of("bash", "-c", lines.removeFirst().substring(PROMPT.length()))
              .in(folder)
              .env("PATH", Command.CHECKOUT.resolve("bin") + ":" + System.getenv("PATH"));
      variables.forEach(command::env);
      Result result = command.run();

      boolean fails = has(block, "fails") && i == steps.size() - 1;
      assertThat(result.status() != 0)
          .as("%s failed: %s", command, result.output())
          .isEqualTo(fails);
      for (String line : lines) {
        assertThat(result.output()).as("%s", command).containsPattern(patternOf(line));
      }
    }
  }

  /** A whole line, in which an ellipsis stands for anything, and columns may be wider. */
  private static Pattern patternOf(String line) {
    return Pattern.compile(
        Stream.of(line.strip().split("…", -1))
            .map(part -> Pattern.quote(part).replaceAll(" +", "\\\\E +\\\\Q"))
            .collect(Collectors.joining(".*", "(?m)^\\s*", "\\s*$")));
  }

  @Override
  public String toString() {
    return page.toString();
  }
}
