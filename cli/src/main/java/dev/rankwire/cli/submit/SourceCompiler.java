package dev.rankwire.cli.submit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.util.JavacTask;
import dev.rankwire.agent.files.Archive.Entry;
import dev.rankwire.agent.files.Archive.Kind;
import dev.rankwire.cli.CommandException;
import dev.rankwire.pmi.protocol.MpjPrograms;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * Compiles a source file, and those beside it that it uses, as {@code java FILE} would. Doing so
 * here finds a mistake before any pod starts, and spares each rank a compiler.
 */
final class SourceCompiler {
  private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
  private final Map<String, ByteArrayOutputStream> classes = new TreeMap<>();

  /** Whether the package {@code mpi} is MPJ Express's. */
  private final boolean mpj;

  private SourceCompiler(boolean mpj) {
    this.mpj = mpj;
  }

  static Program.Java compile(Path source, String jarName, List<Path> classPath, boolean mpj)
      throws IOException {
    return new SourceCompiler(mpj).programOf(source, jarName, classPath);
  }

  private Program.Java programOf(Path source, String jarName, List<Path> classPath)
      throws IOException {
    try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, UTF_8)) {
      JavaFileObject text = textOf(source);
      CompilationUnitTree unit =
          ((JavacTask) compiler.getTask(null, files, _ -> {}, null, null, List.of(text)))
              .parse()
              .iterator()
              .next();
      String packageName = unit.getPackageName() == null ? "" : unit.getPackageName().toString();
      files.setLocationFromPaths(
          StandardLocation.SOURCE_PATH, List.of(rootOf(source, packageName)));
      List<Path> libraries = new ArrayList<>(classPath);
      List<String> options = new ArrayList<>(List.of("-g", "-proc:none"));
      if (mpj) {
        libraries.addFirst(Path.of(System.getProperty("java.home"), "lib", "mpj.jar"));
        // This hides the modules that are linked into the JDK, with the other package mpi.
        options.addAll(List.of("--release", Integer.toString(Runtime.version().feature())));
      }
      files.setLocationFromPaths(StandardLocation.CLASS_PATH, libraries);
      if (!compiler
          .getTask(null, new IntoMemory(files), null, options, null, List.of(text))
          .call()) {
        boolean needsFlag = !mpj && MpjPrograms.isSourceOfOne(text.getCharContent(true).toString());
        throw CommandException.refused(
            source + (needsFlag ? " is written for MPJ Express: add --mpj" : " does not compile"));
      }
      return new Program.Java(
          Entry.of(Kind.FILE, jarName, source.toString(), pack()),
          (packageName.isEmpty() ? "" : packageName + ".") + mainOf(unit, source));
    }
  }

  /** The compiler would stop at a byte order mark, and at a comment in another encoding. */
  private static JavaFileObject textOf(Path source) throws IOException {
    byte[] bytes = Files.readAllBytes(source);
    boolean wide = bytes.length > 1 && (bytes[0] & 0xfe) == 0xfe && (bytes[1] & 0xfe) == 0xfe;
    String text = new String(bytes, wide ? java.nio.charset.StandardCharsets.UTF_16 : UTF_8);
    return SimpleJavaFileObject.forSource(source.toUri(), text.replaceFirst("^\\x{FEFF}", ""));
  }

  private static Path rootOf(Path source, String packageName) {
    Path folder = requireNonNull(source.toAbsolutePath().normalize().getParent());
    String packageFolder = packageName.replace('.', '/');
    return packageName.isEmpty() || !folder.endsWith(packageFolder)
        ? folder
        : folder.resolve("../".repeat(Path.of(packageFolder).getNameCount())).normalize();
  }

  /**
   * The first class with a {@code main}, or else the one named as the file, which may inherit it.
   */
  private static String mainOf(CompilationUnitTree unit, Path source) {
    List<ClassTree> types =
        unit.getTypeDecls().stream()
            .filter(ClassTree.class::isInstance)
            .map(ClassTree.class::cast)
            .toList();
    return Stream.concat(
            types.stream().filter(SourceCompiler::declaresMain),
            types.stream()
                .filter(
                    type ->
                        type.getExtendsClause() != null
                            && source.endsWith(type.getSimpleName() + ".java")))
        .map(type -> type.getSimpleName().toString())
        .findFirst()
        .orElseThrow(() -> CommandException.refused(source + " has no main method"));
  }

  private static boolean declaresMain(ClassTree type) {
    return type.getMembers().stream()
        .anyMatch(
            member ->
                member instanceof MethodTree method && method.getName().contentEquals("main"));
  }

  private byte[] pack() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JarOutputStream jar = new JarOutputStream(bytes)) {
      for (Map.Entry<String, ByteArrayOutputStream> each : classes.entrySet()) {
        JarEntry entry = new JarEntry(each.getKey().replace('.', '/') + ".class");
        // The same source then gives the same manifest.
        entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
        jar.putNextEntry(entry);
        each.getValue().writeTo(jar);
      }
    }
    return bytes.toByteArray();
  }

  private final class IntoMemory extends ForwardingJavaFileManager<StandardJavaFileManager> {
    IntoMemory(StandardJavaFileManager files) {
      super(files);
    }

    @Override
    public JavaFileObject getJavaFileForOutput(
        Location location, String className, JavaFileObject.Kind kind, FileObject sibling) {
      return new SimpleJavaFileObject(URI.create("memory:/class"), kind) {
        @Override
        public OutputStream openOutputStream() {
          return classes.computeIfAbsent(className, _ -> new ByteArrayOutputStream());
        }
      };
    }
  }
}
