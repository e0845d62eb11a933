package dev.rankwire.benchmarks;

import dev.rankwire.benchmarks.links.LinkCheck;
import java.util.List;

/**
 * {@code java -jar benchmarks.jar}, whose manifest opens the runtime's packages to both programs.
 */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    if (List.of(arguments).equals(List.of("links"))) {
      System.exit(LinkCheck.run(System.getenv()));
    }
    VerbsCosts.main(arguments);
  }
}
