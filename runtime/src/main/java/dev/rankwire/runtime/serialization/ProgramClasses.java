package dev.rankwire.runtime.serialization;

import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds classes as the calling program sees them. The JDK would ask the runtime's own loader, which
 * does not know a program that runs from its source, or in a loader of its own.
 */
final class ProgramClasses {
  private static final StackWalker STACK =
      StackWalker.getInstance(
          Set.of(StackWalker.Option.RETAIN_CLASS_REFERENCE, StackWalker.Option.DROP_METHOD_INFO));

  /** Those of the calling frames, innermost first, and then the thread's. Filled when needed. */
  private final Set<ClassLoader> loaders = new LinkedHashSet<>();

  /** Null if no loader has it. */
  @Nullable Class<?> find(String name) {
    if (name.startsWith("java.") || (name.startsWith("[") && !name.endsWith(";"))) {
      return load(name, ClassLoader.getPlatformClassLoader());
    } else if (name.equals(RecordForm.class.getName())) {
      return RecordForm.class;
    }
    for (ClassLoader loader : loaders()) {
      Class<?> found = load(name, loader);
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  /** The one that is asked first. */
  ClassLoader loader() {
    return loaders().iterator().next();
  }

  private Set<ClassLoader> loaders() {
    if (loaders.isEmpty()) {
      STACK.forEach(
          frame -> {
            String where = frame.getDeclaringClass().getPackageName();
            if (!isRankwires(where)) {
              add(frame.getDeclaringClass().getClassLoader());
            }
          });
      add(Thread.currentThread().getContextClassLoader());
      add(ClassLoader.getSystemClassLoader());
    }
    return loaders;
  }

  private static boolean isRankwires(String packageName) {
    return packageName.equals("mpi")
        || packageName.startsWith("dev.rankwire.runtime.")
        || packageName.startsWith("dev.rankwire.mpj");
  }

  private void add(@Nullable ClassLoader loader) {
    if (loader != null) {
      loaders.add(loader);
    }
  }

  private static @Nullable Class<?> load(String name, ClassLoader loader) {
    try {
      return Class.forName(name, false, loader);
    } catch (ClassNotFoundException e) {
      return null;
    }
  }
}
