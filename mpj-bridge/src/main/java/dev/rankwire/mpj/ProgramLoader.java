package dev.rankwire.mpj;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;

/**
 * Loads a program with the module {@code mpj} as its package {@code mpi}. That module comes first,
 * so MPJ Express's own classes may stay on the class path.
 */
final class ProgramLoader extends URLClassLoader {
  static {
    registerAsParallelCapable();
  }

  ProgramLoader(Path api, List<String> classPath) throws IOException {
    // This parent has every module of the JDK, Rankwire's too, and nothing of the class path.
    super(new URL[] {api.toUri().toURL()}, getPlatformClassLoader());
    for (String element : classPath) {
      addURL(Path.of(element).toFile().getCanonicalFile().toURI().toURL());
    }
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!name.startsWith("mpi.")) {
      return super.loadClass(name, resolve);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : findClass(name);
    }
  }
}
