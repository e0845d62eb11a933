package dev.rankwire.os;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** elfutils' libdw, which the distribution carries. For one thread at a time. */
@SuppressWarnings("restricted")
final class Elfutils {
  private static final FunctionDescriptor CALLBACK =
      FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);

  /** A C function of at most three integers or pointers. An exception would end the JVM. */
  interface Callback {
    long call(long first, long second, long third);
  }

  private final SymbolLookup library;
  private final Map<String, NativeFunction> functions = new HashMap<>();

  /** It has eight parameters, which is more than a {@link NativeFunction} takes. */
  private final MethodHandle moduleInfo;

  Elfutils() throws IOException {
    Path file = Path.of(System.getProperty("java.home"), "lib", "elfutils", "libdw.so.1");
    if (!Files.exists(file)) {
      throw new IOException("this distribution was built without elfutils");
    }
    try {
      library = SymbolLookup.libraryLookup(file, Arena.global());
    } catch (IllegalArgumentException e) {
      throw new IOException(DynamicLinker.whyNotLoaded(file.toString()), e);
    }
    MemoryLayout[] parameters = new MemoryLayout[8];
    Arrays.fill(parameters, JAVA_LONG);
    moduleInfo =
        Linker.nativeLinker()
            .downcallHandle(
                library.findOrThrow("dwfl_module_info"),
                FunctionDescriptor.of(JAVA_LONG, parameters));
  }

  /** Cast a C {@code int} before use. */
  long call(String function, long... arguments) {
    return functions
        .computeIfAbsent(function, name -> new NativeFunction(library, name))
        .callOnce(arguments)
        .value();
  }

  /** A module's name. Its first address is written to {@code start}. */
  long moduleInfo(long module, long start) {
    try {
      return (long) moduleInfo.invokeExact(module, 0L, start, 0L, 0L, 0L, 0L, 0L);
    } catch (Throwable thrown) {
      throw new IllegalStateException("cannot call dwfl_module_info", thrown);
    }
  }

  long addressOf(String function) {
    return library.findOrThrow(function).address();
  }

  /** The pointer is valid until the arena closes. */
  static long pointerTo(Callback callback, Arena arena) {
    try {
      MethodHandle call =
          MethodHandles.lookup().findVirtual(Callback.class, "call", CALLBACK.toMethodType());
      return Linker.nativeLinker().upcallStub(call.bindTo(callback), CALLBACK, arena).address();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Callback has no method call", e);
    }
  }
}
