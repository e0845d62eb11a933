package dev.rankwire.cli.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.cli.ManifestFile;
import dev.rankwire.cli.text.Words;
import dev.rankwire.crds.manifest.Conversion;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code rankwire convert}. */
@Command(
    name = "convert",
    description =
        "Prints a Kubeflow MPIJob as a native one, and says what it could not carry over.")
public final class ConvertCommand implements Callable<Integer> {
  @Option(
      names = {"-f", "--filename"},
      paramLabel = "FILE",
      description = "The manifest, in YAML or JSON; - for standard input.")
  @Nullable String named;

  @Parameters(arity = "0..1", paramLabel = "FILE", description = "The same.")
  @Nullable String bare;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this text.")
  boolean help;

  @Override
  public Integer call() throws IOException {
    Conversion conversion = ManifestFile.oneOf(named, bare, "convert").convert();
    // A manifest is UTF-8 whatever the locale.
    System.out.writeBytes(conversion.yaml().getBytes(UTF_8));
    conversion.notes().forEach(Words::remark);
    return ExitCode.OK;
  }
}
