package dev.rankwire.cli.jobs;

import dev.rankwire.cli.CommandException;
import dev.rankwire.cli.ManifestFile;
import dev.rankwire.cli.cluster.Jobs;
import dev.rankwire.cli.text.Words;
import dev.rankwire.crds.InvalidJobException;
import dev.rankwire.crds.MpiJob;
import dev.rankwire.crds.MpiJobSpec;
import dev.rankwire.crds.kubeflow.KubeflowJob;
import dev.rankwire.crds.manifest.Manifest;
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
      for (ManifestFile file : filesAt(new ManifestFile(name))) {
        check(file);
      }
    }
    if (valid + refused == 0) {
      throw CommandException.refused(
          "found no object with apiVersion " + MpiJob.API_VERSION + " and kind " + MpiJob.KIND);
    }
    return refused == 0 ? ExitCode.OK : ExitCode.USAGE;
  }

  private void check(ManifestFile file) throws IOException {
    try {
      Manifest manifest = file.read();
      for (MpiJob job : manifest.jobs()) {
        System.out.println(Words.plain(manifest.source() + ": " + Jobs.titleOf(job) + " is valid"));
        if (job.getSpec().ttlSecondsAfterFinished() != null) {
          Words.remark(manifest.source() + ": " + MpiJobSpec.TTL_UNDER_GITOPS);
        }
        valid++;
      }
      if (manifest.jobs().isEmpty() && manifest.otherObjects().isEmpty()) {
        Words.remark(manifest.source() + ": is empty");
      } else if (!manifest.otherObjects().isEmpty()) {
        String others = String.join(", ", manifest.otherObjects());
        Words.remark(
            manifest.source()
                + ": not checked: "
                + others
                + (others.contains(KubeflowJob.API_VERSION)
                    ? ". rankwire convert checks and rewrites such a job."
                    : ""));
      }
    } catch (InvalidJobException e) {
      Words.remark(String.valueOf(e.getMessage()));
      refused++;
    }
  }

  private static List<ManifestFile> filesAt(ManifestFile named) throws IOException {
    if (named.isStandardInput() || !Files.isDirectory(named.path())) {
      return List.of(named);
    }
    try (Stream<Path> files = Files.list(named.path())) {
      return files
          .filter(file -> file.toString().matches("(?s).*\\.(ya?ml|json)"))
          .sorted()
          .map(file -> new ManifestFile(file.toString()))
          .toList();
    }
  }
}
