package dev.rankwire.mpj;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/** One rank of a program for MPJ Express: {@code java -cp … dev.rankwire.mpj.Main CLASS ARGS}. */
public final class Main {
  private static final int USAGE_STATUS = 2;

  private static final class CannotStart extends Exception {
    private static final long serialVersionUID = 1L;

    CannotStart(String message) {
      super(message);
    }
  }

  private Main() {}

  public static void main(String[] args) throws Throwable {
    try {
      run(List.of(args));
    } catch (CannotStart e) {
      System.err.println("rankwire: " + e.getMessage());
      System.exit(USAGE_STATUS);
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    }
  }

  private static void run(List<String> words)
      throws CannotStart, IOException, ReflectiveOperationException {
    boolean jar = !words.isEmpty() && words.getFirst().equals("-jar");
    int firstArgument = jar ? 2 : 1;
    if (words.size() < firstArgument) {
      throw new CannotStart("dev.rankwire.mpj.Main needs a class to run, or -jar and a file");
    }
    String program = words.get(firstArgument - 1);
    List<String> classPath = new ArrayList<>(jar ? List.of(program) : List.of());
    classPath.addAll(List.of(System.getProperty("java.class.path", "").split(":", -1)));
    ClassLoader loader =
        new ProgramLoader(Path.of(System.getProperty("java.home"), "lib", "mpj.jar"), classPath);
    Thread.currentThread().setContextClassLoader(loader);
    Object arguments = LauncherArguments.before(words.subList(firstArgument, words.size()));
    mainOf(jar ? mainClassOf(program) : program, loader).invoke(null, arguments);
    // MPJ Express lets a program leave out Finalize.
    if (World.isRunning() && isLastThread()) {
      World.finish();
    }
  }

  /** Whether the JVM will exit when this thread ends. Another might still communicate. */
  private static boolean isLastThread() {
    return Thread.getAllStackTraces().keySet().stream()
        .allMatch(thread -> thread.isDaemon() || thread.equals(Thread.currentThread()));
  }

  private static String mainClassOf(String file) throws CannotStart {
    try (JarFile jar = new JarFile(file)) {
      Manifest manifest = jar.getManifest();
      String name =
          manifest == null
              ? null
              : manifest.getMainAttributes().getValue(Attributes.Name.MAIN_CLASS);
      if (name == null) {
        throw new CannotStart(file + " names no Main-Class. Give it to -cp, and name the class.");
      }
      return name.strip();
    } catch (IOException e) {
      throw new CannotStart("cannot read the jar " + file + ": " + e);
    }
  }

  private static Method mainOf(String name, ClassLoader loader) throws CannotStart {
    String lacksMain = name + " has no method public static void main(String[])";
    try {
      Method main =
          Class.forName(name.replace('/', '.'), false, loader).getMethod("main", String[].class);
      if (!Modifier.isStatic(main.getModifiers())) {
        throw new CannotStart(lacksMain);
      }
      main.setAccessible(true);
      return main;
    } catch (ClassNotFoundException e) {
      throw new CannotStart(
          "there is no class %s in %s. Compile it with rankwire javac --mpj, or give its place to -cp."
              .formatted(name, System.getProperty("java.class.path")));
    } catch (NoSuchMethodException e) {
      throw new CannotStart(lacksMain);
    }
  }
}
