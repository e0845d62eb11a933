package dev.rankwire.cli.submit;

import dev.rankwire.agent.files.Archive;
import dev.rankwire.agent.files.Archive.Entry;
import dev.rankwire.agent.files.Archive.Kind;
import dev.rankwire.agent.files.FileTree;
import dev.rankwire.agent.files.TransferException;
import dev.rankwire.cli.CommandException;
import dev.rankwire.cli.text.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** All that goes to each pod's working folder. Gathering it reads no file's content. */
final class Shipment {
  static final long MAX_BYTES = 1L << 30;
  static final int MAX_ENTRIES = 100_000;

  private final Program program;
  private final Map<String, Entry> entries = new LinkedHashMap<>();
  private final List<String> libraries = new ArrayList<>();

  Shipment(Program program, List<Path> classPath, List<Path> files) throws IOException {
    this.program = program;
    entries.put(program.file().name(), program.file());
    FileTree tree = new FileTree(true, this::add);
    try {
      for (Path file : files) {
        // As with cp, a path that ends in a dot stands for what is in the folder.
        tree.add(file, file.endsWith(".") ? "" : nameOf(file));
      }
      for (Path library : classPath) {
        // Maven calls every module's folder "classes".
        String name = nameOf(library).replace(':', '_');
        for (int number = 2; !isFreeFor(name, library.toString()); number++) {
          name = number + "-" + nameOf(library);
        }
        libraries.add(name);
        tree.add(library, name);
      }
    } catch (TransferException e) {
      // There are too many to list them all, as excess() will say.
    }
  }

  /** Reads {@code --class-path} as {@code java} does. */
  static List<Path> classPathOf(List<String> typed) throws IOException {
    List<Path> all = new ArrayList<>();
    for (String element : typed.stream().flatMap(text -> Stream.of(text.split(":"))).toList()) {
      Path path = Path.of(element.isEmpty() ? "." : element);
      Path named = path.endsWith("*") ? path.resolveSibling(".") : path;
      if (Files.notExists(named)) {
        throw CommandException.refused("--class-path " + element + ": no such file");
      } else if (!path.endsWith("*")) {
        all.add(path);
        continue;
      }
      try (Stream<Path> inside = Files.list(named)) {
        inside
            .filter(file -> file.toString().matches("(?s).*\\.(jar|JAR)"))
            .map(Path::normalize)
            .sorted()
            .forEach(all::add);
      } catch (IOException e) {
        throw CommandException.refused(
            "--class-path " + element + ": " + TransferException.reasonOf(e));
      }
    }
    return all;
  }

  Program program() {
    return program;
  }

  /** The names of the class path's elements in the working folder. */
  List<String> libraries() {
    return libraries;
  }

  Archive archive() {
    return new Archive(List.copyOf(entries.values()));
  }

  boolean has(String name) {
    return entries.containsKey(name);
  }

  /** As in {@code 3 files (50.0 MiB)}. */
  String describe() {
    long files = entries.values().stream().filter(entry -> entry.kind() != Kind.FOLDER).count();
    return Words.count(files, "file") + " (" + Words.bytes(bytes()) + ")";
  }

  /** Why it cannot be shipped, and what to do. */
  Optional<String> excess() {
    if (entries.size() <= MAX_ENTRIES && bytes() <= MAX_BYTES) {
      return Optional.empty();
    }
    String problem =
        entries.size() > MAX_ENTRIES
            ? "submit can ship %d files and folders, and these are more".formatted(MAX_ENTRIES)
            : "submit can ship 1 GiB, and the files have %d MiB"
                .formatted(Math.ceilDiv(bytes(), 1 << 20));
    return Optional.of(
        problem
            + ". Put large inputs on a volume and mount it with --volume CLAIM:PATH, or put them in"
            + " an image for --image.");
  }

  private long bytes() {
    return entries.values().stream().mapToLong(Entry::size).sum();
  }

  private void add(Entry entry) throws TransferException {
    if (entry.kind() == Kind.SKIPPED) {
      throw CommandException.refused("cannot ship " + entry.name());
    }
    Entry first = entries.putIfAbsent(entry.name(), entry);
    boolean folders = first != null && first.kind() == Kind.FOLDER && entry.kind() == Kind.FOLDER;
    if (first != null && !folders && !isFreeFor(entry.name(), entry.origin())) {
      throw CommandException.refused(
          "%s and %s would both be %s in the pods. Rename one, or ship their folders."
              .formatted(first.origin(), entry.origin(), entry.name()));
    } else if (entries.size() > MAX_ENTRIES) {
      throw new TransferException("too many files");
    }
  }

  private boolean isFreeFor(String name, String origin) {
    Entry taken = entries.get(name);
    return taken == null || absolute(taken.origin()).equals(absolute(origin));
  }

  private static String nameOf(Path file) {
    Path name = absolute(file.toString()).getFileName();
    if (name == null || file.toString().isEmpty()) {
      throw CommandException.refused("cannot ship '" + file + "': name a file or a folder");
    }
    return name.toString();
  }

  private static Path absolute(String path) {
    return Path.of(path).toAbsolutePath().normalize();
  }
}
