package dev.rankwire.cli.jobs;

import dev.rankwire.cli.CommandException;
import dev.rankwire.cli.cluster.Jobs;
import dev.rankwire.cli.text.Words;
import dev.rankwire.crds.InvalidJobException;
import dev.rankwire.crds.MpiJob;
import dev.rankwire.crds.manifest.Manifest;
import dev.rankwire.crds.manifest.ManifestReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code rankwire validate}. */
@Command(
    name = "validate",
    description = "Checks the MPIJobs in manifests as the API server would, with no cluster.")
public final class ValidateCommand implements Callable<Integer> {
  @Option(
      names = {"-f", "--filename"},
      paramLabel = "FILE",
      description = "A manifest, a folder of them, or - for standard input.")
  List<String> named = new ArrayList<>();

  @Parameters(paramLabel = "FILE", description = "The same.")
  List<String> bare = new ArrayList<>();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this text.")
  boolean help;

  private int valid;
  private int refused;

  @Override
  public Integer call() throws IOException {
    if (named.isEmpty() && bare.isEmpty()) {
      throw CommandException.refused("name a manifest: rankwire validate -f FILE");
    }
    for (String name : Stream.concat(named.stream(), bare.stream()).toList()) {
      for (Path file : filesAt(Path.of(name.equals("-") ? "/dev/stdin" : name))) {
        check(file);
      }
    }
    if (valid + refused == 0) {
      throw CommandException.refused(
          "found no object with apiVersion " + MpiJob.API_VERSION + " and kind " + MpiJob.KIND);
    }
    return refused == 0 ? ExitCode.OK : ExitCode.USAGE;
  }

  private void check(Path file) {
    try {
      Manifest manifest = ManifestReader.read(file);
      for (MpiJob job : manifest.jobs()) {
        System.out.println(Words.plain(file + ": " + Jobs.titleOf(job) + " is valid"));
        valid++;
      }
      if (!manifest.otherObjects().isEmpty()) {
        Words.remark(file + ": not checked: " + String.join(", ", manifest.otherObjects()));
      }
    } catch (InvalidJobException e) {
      Words.remark(String.valueOf(e.getMessage()));
      refused++;
    }
  }

  private static List<Path> filesAt(Path path) throws IOException {
    if (!Files.isDirectory(path)) {
      return List.of(path);
    }
    try (Stream<Path> files = Files.list(path)) {
      return files
          .filter(file -> file.toString().matches("(?s).*\\.(ya?ml|json)"))
          .sorted()
          .toList();
    }
  }
}
