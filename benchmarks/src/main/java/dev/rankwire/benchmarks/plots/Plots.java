package dev.rankwire.benchmarks.plots;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Redraws each image {@code ![TITLE](plots/NAME.svg)} of a page from the next table after it. */
public final class Plots {
  private static final int MAX_PAGE_BYTES = 1 << 20;
  private static final Pattern ANY_PLOT = Pattern.compile("!\\[[^]]*]\\(plots/");
  private static final Pattern PLOT = Pattern.compile("!\\[([^]]+)]\\((plots/[\\w-]+\\.svg)\\)");

  private Plots() {}

  public static void main(String[] args) {
    if (args.length != 1) {
      System.err.println("usage: Plots PAGE.md");
      System.exit(2);
    }
    try {
      redraw(Path.of(args[0])).forEach(System.out::println);
    } catch (PageException e) {
      System.err.println(args[0] + ", " + e.getMessage());
      System.exit(1);
    } catch (IOException e) {
      System.err.println("cannot redraw the plots of " + args[0] + ": " + e);
      System.exit(1);
    }
  }

  /** Returns the files that it wrote. If any table is malformed, it writes none. */
  static List<Path> redraw(Path page) throws IOException {
    if (Files.size(page) > MAX_PAGE_BYTES) {
      throw new IOException("the page is over the limit of " + MAX_PAGE_BYTES + " bytes");
    }
    Map<String, String> plots = of(Files.readString(page));
    Files.createDirectories(page.resolveSibling("plots"));
    for (Map.Entry<String, String> plot : plots.entrySet()) {
      Files.writeString(page.resolveSibling(plot.getKey()), plot.getValue());
    }
    return plots.keySet().stream().map(page::resolveSibling).toList();
  }

  /** The pictures, by their paths from the page. */
  static Map<String, String> of(String page) {
    List<String> lines = page.replace("\uFEFF", "").lines().toList();
    Map<String, String> plots = new LinkedHashMap<>();
    for (int i = 0; i < lines.size(); i++) {
      Matcher image = PLOT.matcher(lines.get(i).strip());
      if (image.matches()) {
        if (plots.put(image.group(2), draw(image.group(1), tableAfter(lines, i))) != null) {
          throw new PageException(i + 1, "an earlier image is also named " + image.group(2));
        }
      } else if (ANY_PLOT.matcher(lines.get(i)).find()) {
        throw new PageException(i + 1, "write a plot as ![TITLE](plots/NAME.svg), alone on a line");
      }
    }
    return plots;
  }

  private static Table tableAfter(List<String> lines, int image) {
    for (int i = image + 1; i < lines.size() && !endsAPlot(lines.get(i)); i++) {
      if (Table.isRow(lines.get(i))) {
        return Table.at(lines, i);
      }
    }
    throw new PageException(image + 1, "no table follows the image");
  }

  private static boolean endsAPlot(String line) {
    return line.startsWith("#") || ANY_PLOT.matcher(line).find();
  }

  private static String draw(String title, Table table) {
    Row header = table.header();
    if (header.label().isEmpty()) {
      return HeatMap.draw(title, table);
    }
    throw new PageException(header.line(), "the header must start with an empty cell");
  }
}
