package dev.rankwire.capi.generator;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Writes mpi.h, the C layer and the Java entry points from the table. */
public final class Generator {
  private Generator() {}

  /** Takes the table's folder, and the folder to write to. */
  public static void main(String[] arguments) throws IOException {
    Table table = TableReader.read(Path.of(arguments[0]));
    Path out = Path.of(arguments[1]);
    Map<Path, String> files = new HashMap<>();
    files.put(out.resolve("include/mpi.h"), CSource.header(table));
    files.put(out.resolve("c/functions.c"), CSource.functions(table));
    Path java = out.resolve("java/dev/rankwire/capi");
    JavaSource.classes(table)
        .forEach((name, text) -> files.put(java.resolve(name + ".java"), text));

    Files.createDirectories(java);
    try (Stream<Path> earlier = Files.list(java)) {
      for (Path stale : earlier.filter(file -> !files.containsKey(file)).toList()) {
        Files.delete(stale);
      }
    }
    for (Map.Entry<Path, String> file : files.entrySet()) {
      writeIfChanged(file.getKey(), file.getValue());
    }
  }

  /** A file that keeps its time is not compiled again. */
  private static void writeIfChanged(Path file, String text) throws IOException {
    if (!Files.exists(file) || !Files.readString(file).equals(text)) {
      Files.createDirectories(file.getParent());
      Files.writeString(file, text);
    }
  }
}
