package dev.rankwire.compatibility;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The folder in which a release's surfaces are recorded. {@code bin/baseline} runs this class. */
record Baseline(Path folder) {
  static final Baseline OF_CHECKOUT =
      new Baseline(Surface.CHECKOUT.resolve("compatibility/baseline"));

  public static void main(String[] arguments) throws IOException {
    List<String> breaks = OF_CHECKOUT.update();
    if (!breaks.isEmpty()) {
      breaks.forEach(System.err::println);
      System.err.println(
          "baseline: these are breaks, so nothing was recorded. See docs/reference/compatibility.md.");
      System.exit(1);
    }
  }

  /** What the checkout breaks. */
  List<String> breaks(Surface surface) throws IOException {
    Item recorded = Item.parse(Files.readString(fileOf(surface)));
    // By way of text, since Jackson tells a long from the int that it is read back as.
    Item present = Item.parse(surface.describe().text());
    return surface.breaks(recorded, present).stream()
        .map(each -> surface.fileName() + ": " + each)
        .toList();
  }

  /** Records the checkout, unless there are breaks, which it returns. */
  List<String> update() throws IOException {
    List<String> breaks = new ArrayList<>();
    for (Surface surface : Surface.values()) {
      breaks.addAll(breaks(surface));
    }
    if (breaks.isEmpty()) {
      for (Surface surface : Surface.values()) {
        Files.writeString(fileOf(surface), surface.describe().text());
      }
    }
    return breaks;
  }

  Path fileOf(Surface surface) {
    return folder.resolve(surface.fileName());
  }
}
