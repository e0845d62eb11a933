package dev.rankwire.runtime.transport.verbs.ibv;

import dev.rankwire.os.DynamicLinker;
import dev.rankwire.os.NativeFunction;
import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.transport.TransportException;
import java.io.File;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A loaded libibverbs: the image's own if it has one, and otherwise the distribution's. */
@SuppressWarnings("restricted")
public final class Library {
  private static final String NAME = "libibverbs.so.1";

  private final SymbolLookup symbols;
  private final Path bundled;
  private final String origin;

  /** {@code bundled} is a folder of providers, and {@code origin} says where this came from. */
  public Library(SymbolLookup symbols, Path bundled, String origin) {
    this.symbols = symbols;
    this.bundled = bundled;
    this.origin = origin;
  }

  /** Loads the library for the life of the process. {@code bundled} is the fall-back's folder. */
  public static Library load(Path bundled) {
    try {
      return new Library(SymbolLookup.libraryLookup(NAME, Arena.global()), bundled, "the system");
    } catch (IllegalArgumentException notInstalled) {
      return loadBundled(bundled);
    }
  }

  static Library loadBundled(Path bundled) {
    // What is loaded already satisfies a later library's need for it, so no search path is set.
    List<String> errors = new ArrayList<>();
    loadIfPossible(bundled.resolve("libnl-3.so.200"), errors);
    loadIfPossible(bundled.resolve("libnl-route-3.so.200"), errors);
    SymbolLookup symbols = loadIfPossible(bundled.resolve(NAME), errors);
    if (symbols == null) {
      throw new TransportException(
          ("cannot load %s from the system (%s) or from %s (%s). Install rdma-core in the image"
                  + " (Debian: libibverbs1 and ibverbs-providers).")
              .formatted(
                  NAME, DynamicLinker.whyNotLoaded(NAME), bundled, String.join("; ", errors)));
    }
    Library library = new Library(symbols, bundled, bundled.toString());
    library.loadBundledProviders();
    return library;
  }

  /** Where the library came from, in words. */
  public String origin() {
    return origin;
  }

  /** Opens a device by its name in sysfs. */
  public Device open(String name) {
    long context = openContext(name);
    if (context != 0) {
      return new Device(this, context);
    }
    // An image may have the library without its providers. Ours load if the versions fit.
    List<String> errors = loadBundledProviders();
    context = openContext(name);
    if (context == 0) {
      throw new TransportException(
          "libibverbs from "
              + origin
              + " has no provider for "
              + name
              + (errors.isEmpty() ? "" : " (" + errors.getFirst() + ")")
              + ". Install the device's provider in the image (Debian: ibverbs-providers).");
    }
    return new Device(this, context);
  }

  /** Calls a function that returns a new object, or null and errno. */
  long create(String function, long... arguments) {
    NativeFunction.Result result = call(function, arguments);
    if (result.value() == 0) {
      throw new VerbsException(function, result.errno());
    }
    return result.value();
  }

  /** Calls a function that returns zero or an error number. Some return -1 and errno instead. */
  void run(String function, long... arguments) {
    NativeFunction.Result result = call(function, arguments);
    int status = (int) result.value();
    if (status != 0) {
      throw new VerbsException(function, status > 0 ? status : result.errno());
    }
  }

  /** Calls a function whose failure changes nothing, such as destroying an unplugged object. */
  void release(String function, long object) {
    var _ = call(function, object);
  }

  boolean has(String function) {
    return symbols.find(function).isPresent();
  }

  MemorySegment function(String name) {
    return symbols.findOrThrow(name);
  }

  String text(String function, long argument) {
    return NativeMemory.ALL.getString(call(function, argument).value());
  }

  private NativeFunction.Result call(String function, long... arguments) {
    return new NativeFunction(symbols, function).callOnce(arguments);
  }

  private long openContext(String name) {
    long list = create("ibv_get_device_list", 0);
    try {
      for (long entry = list; NativeMemory.getLong(entry) != 0; entry += Long.BYTES) {
        long device = NativeMemory.getLong(entry);
        if (text("ibv_get_device_name", device).equals(name)) {
          return create("ibv_open_device", device);
        }
      }
      return 0;
    } finally {
      release("ibv_free_device_list", list);
    }
  }

  /**
   * A provider registers itself as it loads, so it needs no file in /etc/libibverbs.d. Returns why
   * any did not load.
   */
  private List<String> loadBundledProviders() {
    List<String> errors = new ArrayList<>();
    File[] providers = bundled.toFile().listFiles((_, name) -> name.contains("-rdmav"));
    if (providers != null) {
      for (File provider : providers) {
        loadIfPossible(provider.toPath(), errors);
      }
    }
    return errors;
  }

  private static @Nullable SymbolLookup loadIfPossible(Path file, List<String> errors) {
    try {
      return SymbolLookup.libraryLookup(file, Arena.global());
    } catch (IllegalArgumentException absentOrUnfit) {
      errors.add(DynamicLinker.whyNotLoaded(file.toString()));
      return null;
    }
  }
}
