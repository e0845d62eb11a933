package dev.rankwire.e2e;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.node.Text;
import org.commonmark.parser.Parser;

/** One Markdown file of the manual. */
record Page(Path file, Node document) {
  static Page at(Path file) {
    try {
      return new Page(file, Parser.builder().build().parse(Files.readString(file)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<Page> all() throws IOException {
    try (Stream<Path> top = Files.list(Command.CHECKOUT);
        Stream<Path> docs = Files.walk(Command.CHECKOUT.resolve("docs"))) {
      return Stream.concat(top, docs).filter(Page::isOne).sorted().map(Page::at).toList();
    }
  }

  static boolean isOne(Path file) {
    return file.toString().endsWith(".md");
  }

  List<FencedCodeBlock> blocks() {
    return nodesOf(FencedCodeBlock.class).toList();
  }

  List<String> blocksIn(String language) {
    return blocks().stream()
        .filter(block -> block.getInfo().split(" ", 2)[0].equals(language))
        .map(FencedCodeBlock::getLiteral)
        .toList();
  }

  /** The targets of links and images, without those on other sites. */
  List<String> links() {
    return Stream.concat(
            nodesOf(Link.class).map(Link::getDestination),
            nodesOf(Image.class).map(Image::getDestination))
        .filter(target -> !target.matches("[a-z]+:.*"))
        .toList();
  }

  Path fileOf(String link) {
    String path = link.replaceFirst("#.*", "");
    return path.isEmpty() ? file : file.resolveSibling(path).normalize();
  }

  /** The headings, by the names that GitHub gives them. */
  Set<String> anchors() {
    Set<String> anchors = new HashSet<>();
    for (Heading heading : nodesOf(Heading.class).toList()) {
      String name =
          textOf(heading)
              .toLowerCase(Locale.ROOT)
              .replaceAll("[^\\p{L}\\p{N}_ -]", "")
              .replace(' ', '-');
      String unique = name;
      for (int repeat = 1; !anchors.add(unique); repeat++) {
        unique = name + "-" + repeat;
      }
    }
    return anchors;
  }

  private static String textOf(Node parent) {
    return under(parent)
        .map(
            node ->
                switch (node) {
                  case Text text -> text.getLiteral();
                  case Code code -> code.getLiteral();
                  default -> "";
                })
        .collect(Collectors.joining());
  }

  private <T extends Node> Stream<T> nodesOf(Class<T> type) {
    return under(document).filter(type::isInstance).map(type::cast);
  }

  private static Stream<Node> under(Node parent) {
    return Stream.iterate(parent.getFirstChild(), child -> child != null, Node::getNext)
        .flatMap(child -> Stream.concat(Stream.of(child), under(child)));
  }

  @Override
  public String toString() {
    return Command.CHECKOUT.relativize(file).toString();
  }
}
