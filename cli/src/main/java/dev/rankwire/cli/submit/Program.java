package dev.rankwire.cli.submit;

import dev.rankwire.cli.CommandException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** A jar that is small enough to ship, and the class in it to run. */
final class Program {
  /** A ConfigMap holds 1 MiB, and the name of its key counts. */
  static final int MAX_BYTES = 1_000 * 1024;

  private final byte[] jar;
  private final String mainClass;

  Program(byte[] jar, String mainClass) {
    this.jar = jar;
    this.mainClass = mainClass;
  }

  /** {@code mainClass} overrides what the file says. */
  static Program read(Path file, @Nullable String mainClass) throws IOException {
    String name = file.toString();
    if (!name.endsWith(".java") && !name.endsWith(".jar")) {
      throw CommandException.refused(
          file + " is neither a .java nor a .jar file. For a manifest, use kubectl apply -f.");
    } else if (!Files.isRegularFile(file)) {
      throw CommandException.refused(file + ": no such file");
    }
    if (name.endsWith(".jar")) {
      requireSmall(file, Files.size(file));
      return new Program(Files.readAllBytes(file), mainClassOf(file, mainClass));
    }
    Program compiled = SourceCompiler.compile(file);
    requireSmall(file, compiled.jar.length);
    return mainClass == null ? compiled : new Program(compiled.jar, mainClass);
  }

  String base64() {
    return Base64.getEncoder().encodeToString(jar);
  }

  String mainClass() {
    return mainClass;
  }

  private static void requireSmall(Path file, long bytes) {
    if (bytes > MAX_BYTES) {
      throw CommandException.refused(
          ("%s needs %d KiB, and submit can ship %d KiB. Put it in an image, which needs only glibc"
                  + " and no JDK, or on a volume, and name that in an MPIJob for kubectl apply.")
              .formatted(file, Math.ceilDiv(bytes, 1024), MAX_BYTES / 1024));
    }
  }

  private static String mainClassOf(Path file, @Nullable String chosen) throws IOException {
    try (JarFile jar = new JarFile(file.toFile())) {
      String name = chosen;
      if (name == null && jar.getManifest() != null) {
        name = jar.getManifest().getMainAttributes().getValue(Attributes.Name.MAIN_CLASS);
      }
      if (name == null) {
        throw CommandException.refused(file + " names no Main-Class. Give one with --main-class.");
      } else if (jar.getEntry(name.strip().replace('.', '/') + ".class") == null) {
        throw CommandException.refused(file + " has no class " + name);
      }
      return name.strip();
    } catch (ZipException e) {
      throw CommandException.refused(file + " is not a jar: " + e.getMessage());
    }
  }
}
