package dev.rankwire.agent.rank;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rankwire.agent.process.Command;
import dev.rankwire.agent.process.RawText;
import dev.rankwire.pmi.protocol.MpjPrograms;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/**
 * Looks at the main class of a {@code java} that has failed before {@code MPI.Init}, where no code
 * of Rankwire's has run that could have said that the program is for MPJ Express.
 */
final class MpjSuspicion {
  private final Path folder;

  private MpjSuspicion(Path folder) {
    this.folder = folder;
  }

  static boolean holdsFor(Command command) {
    List<String> words = command.words().stream().map(RawText::readable).toList();
    if (!JavaShare.isJava(words) || words.contains(MpjPrograms.MAIN)) {
      return false;
    }
    try {
      Path folder = Path.of(RawText.readable(Objects.requireNonNullElse(command.folder(), ".")));
      String classPath = RawText.readable(command.environment().getOrDefault("CLASSPATH", "."));
      return new MpjSuspicion(folder).holdsFor(words, classPath);
    } catch (IOException | IllegalArgumentException unreadable) {
      return false;
    }
  }

  private boolean holdsFor(List<String> words, String inheritedClassPath) throws IOException {
    String classPath = inheritedClassPath;
    for (int i = 1; i < words.size(); i++) {
      String word = words.get(i);
      boolean hasValue = i + 1 < words.size();
      if (hasValue && word.matches("-cp|-classpath|--class-path")) {
        classPath = words.get(++i);
      } else if (hasValue && word.equals("-jar")) {
        return holdsForClass(mainClassOf(words.get(i + 1)), words.get(i + 1));
      } else if (word.endsWith(".java")) {
        return holdsForSource(folder.resolve(word));
      } else if (!word.startsWith("-")) {
        return holdsForClass(word, classPath);
      }
    }
    return false;
  }

  private static boolean holdsForSource(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      return MpjPrograms.isSourceOfOne(
          new String(in.readNBytes(MpjPrograms.MAX_BYTES), ISO_8859_1));
    }
  }

  private boolean holdsForClass(@Nullable String name, String classPath) throws IOException {
    if (name == null) {
      return false;
    }
    List<URL> places = new ArrayList<>();
    for (String element : classPath.split(":", -1)) {
      places.add(folder.resolve(element).toUri().toURL());
    }
    try (URLClassLoader loader = new URLClassLoader(places.toArray(URL[]::new), null);
        InputStream in = loader.getResourceAsStream(name.replace('.', '/') + ".class")) {
      return in != null && MpjPrograms.isClassOfOne(in.readNBytes(MpjPrograms.MAX_BYTES));
    }
  }

  private @Nullable String mainClassOf(String file) throws IOException {
    try (JarFile jar = new JarFile(folder.resolve(file).toFile())) {
      Manifest manifest = jar.getManifest();
      return manifest == null
          ? null
          : manifest.getMainAttributes().getValue(Attributes.Name.MAIN_CLASS);
    }
  }
}
