package dev.rankwire.cli;

import dev.rankwire.cli.text.Words;
import dev.rankwire.crds.manifest.Conversion;
import dev.rankwire.crds.manifest.Manifest;
import dev.rankwire.crds.manifest.ManifestReader;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A manifest as a command line names it: a file, or {@code -} for standard input. */
public record ManifestFile(String name) {
  private static final String STANDARD_INPUT = "standard input";

  /** For a command that takes one, after {@code -f} or as a bare word. */
  public static ManifestFile oneOf(@Nullable String named, @Nullable String bare, String command) {
    String name = named != null ? named : bare;
    if (name == null || (named != null && bare != null)) {
      throw CommandException.refused("name one manifest: rankwire " + command + " -f FILE");
    }
    return new ManifestFile(name);
  }

  public boolean isStandardInput() {
    return name.equals("-");
  }

  /** Also shows the manifest's warnings. */
  public Manifest read() throws IOException {
    Manifest manifest =
        isStandardInput()
            ? ManifestReader.read(standardInput(), STANDARD_INPUT)
            : ManifestReader.read(path());
    manifest.warnings().forEach(warning -> Words.remark(manifest.source() + ": " + warning));
    return manifest;
  }

  public Conversion convert() throws IOException {
    return isStandardInput()
        ? Conversion.of(standardInput(), STANDARD_INPUT)
        : Conversion.of(path());
  }

  public Path path() {
    if (name.endsWith(".java") || name.endsWith(".jar")) {
      throw CommandException.refused(
          ("%s is a program, and not a manifest. Run it here with rankwire mpiexec -n 4 java %s%1$s,"
                  + " or on a cluster with rankwire submit %1$s.")
              .formatted(name, name.endsWith(".jar") ? "-jar " : ""));
    }
    try {
      return Path.of(name);
    } catch (InvalidPathException e) {
      throw CommandException.refused(
          "this locale cannot spell the file's name. Set LC_ALL=C.UTF-8, or use -f - <FILE.");
    }
  }

  /** Not /dev/stdin, which cannot be opened if it is a socket or another user's pipe. */
  private static byte[] standardInput() throws IOException {
    return System.in.readNBytes(ManifestReader.MAX_BYTES + 1);
  }
}
