package dev.rankwire.cli.inspect;

import picocli.CommandLine.Option;

/** A command for one rank of a running job. */
abstract class OneRankCommand extends InspectCommand {
  @Option(names = "--rank", paramLabel = "N", description = "The rank (default: 0).")
  int rank;
}
