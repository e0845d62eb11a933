package dev.rankwire.cli.submit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rankwire.agent.files.Archive.Entry;
import dev.rankwire.agent.files.Archive.Kind;
import dev.rankwire.agent.files.TransferException;
import dev.rankwire.cli.CommandException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** The file that every rank runs. */
sealed interface Program {
  /** A longer script is sent as it is. */
  int MAX_SCRIPT_BYTES = 1 << 20;

  Entry file();

  /** A jar, and the class to run. */
  record Java(Entry file, String mainClass) implements Program {}

  /**
   * A script or an executable.
   *
   * @param interpreter the words in front of its path
   * @param needs a program that it needs, and that the default image lacks
   */
  record Command(Entry file, List<String> interpreter, Optional<String> needs) implements Program {}

  /** {@code mainClass} overrides what the file says. With {@code mpj} it is for MPJ Express. */
  static Program read(Path file, @Nullable String mainClass, List<Path> classPath, boolean mpj)
      throws IOException {
    String start = startOf(file);
    // A colon would split the class path.
    String name = file.getFileName().toString().replace(':', '_');
    if (name.endsWith(".java")) {
      Java compiled =
          SourceCompiler.compile(file, name.replaceFirst("java$", "jar"), classPath, mpj);
      return mainClass == null ? compiled : new Java(compiled.file(), mainClass);
    } else if (name.endsWith(".jar")) {
      return new Java(asItIs(file, name, Kind.FILE), mainClassOf(file, mainClass, classPath));
    } else if (name.endsWith(".py")) {
      // Unbuffered, so that its output comes as it is printed.
      return new Command(
          asItIs(file, name, Kind.FILE), List.of("python3", "-u"), Optional.of("Python"));
    } else if (start.startsWith("\177ELF")) {
      return new Command(asItIs(file, name, Kind.EXECUTABLE), List.of(), Optional.empty());
    }
    return script(file, name, start);
  }

  /** One character for each byte. */
  private static String startOf(Path file) {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw CommandException.refused(file + " is not a file. To ship a folder, use --file.");
    }
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(MAX_SCRIPT_BYTES), ISO_8859_1);
    } catch (IOException e) {
      throw CommandException.refused(file + ": " + TransferException.reasonOf(e));
    }
  }

  /** Neither the kernel nor a shell copes with a byte order mark, or with Windows's line ends. */
  private static Program script(Path file, String name, String start) throws IOException {
    String text = start.replaceFirst("^\357\273\277", "");
    if (text.matches("(?s)[^\n]*\r\n.*")) {
      text = text.replace("\r\n", "\n");
    }
    Entry entry =
        start.length() < MAX_SCRIPT_BYTES
            ? Entry.of(Kind.EXECUTABLE, name, file.toString(), text.getBytes(ISO_8859_1))
            : asItIs(file, name, Kind.EXECUTABLE);
    if (text.startsWith("#!")) {
      String interpreter = text.lines().findFirst().orElseThrow().substring(2).strip();
      return new Command(
          entry,
          List.of(),
          Optional.of(interpreter).filter(words -> !words.matches("/bin/sh( .*)?")));
    } else if (name.endsWith(".sh")) {
      return new Command(entry, List.of("sh"), Optional.empty());
    }
    throw CommandException.refused(
        file
            + " is no .java, .jar, .py or .sh file, no script that starts with #!, and no Linux"
            + " executable. For a manifest, use kubectl apply -f.");
  }

  private static Entry asItIs(Path file, String name, Kind kind) throws IOException {
    return new Entry(
        kind, name, Files.size(file), file.toString(), () -> Files.newInputStream(file));
  }

  private static String mainClassOf(Path file, @Nullable String chosen, List<Path> classPath)
      throws IOException {
    try (JarFile jar = new JarFile(file.toFile())) {
      String name = chosen;
      if (name == null && jar.getManifest() != null) {
        name = jar.getManifest().getMainAttributes().getValue(Attributes.Name.MAIN_CLASS);
      }
      if (name == null) {
        throw CommandException.refused(file + " names no Main-Class. Give one with --main-class.");
      } else if (classPath.isEmpty()
          && jar.getEntry(name.strip().replace('.', '/') + ".class") == null) {
        throw CommandException.refused(file + " has no class " + name);
      }
      return name.strip();
    } catch (ZipException e) {
      throw CommandException.refused(file + " is not a jar: " + e.getMessage());
    }
  }
}
