package dev.rankwire.runtime.transport.verbs.ibv;

import static java.util.Objects.requireNonNullElse;

import dev.rankwire.os.DynamicLinker;
import dev.rankwire.os.NativeFunction;
import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.transport.TransportException;
import java.io.File;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A loaded libibverbs. The distribution's comes first, since an image's may be too old for the
 * card. The image's serves the devices that only it has a provider for, such as a vendor's own.
 */
@SuppressWarnings("restricted")
public final class Library {
  private static final String SYSTEM_NAME = "libibverbs.so.1";
  private static final String BUNDLED_NAME = "libibverbs-rankwire.so.1";

  private final SymbolLookup symbols;
  private final String origin;
  private final boolean bundled;

  /** {@code origin} says where this came from. */
  public Library(SymbolLookup symbols, String origin) {
    this(symbols, origin, false);
  }

  private Library(SymbolLookup symbols, String origin, boolean bundled) {
    this.symbols = symbols;
    this.origin = origin;
    this.bundled = bundled;
  }

  /** Loads the library for the life of the process. {@code folder} is the distribution's. */
  public static Library load(Path folder) {
    try {
      return loadBundled(folder);
    } catch (TransportException notBundled) {
      return loadFromSystem(notBundled.getMessage());
    }
  }

  static Library loadBundled(Path folder) {
    String file = folder.resolve(BUNDLED_NAME).toString();
    SymbolLookup symbols = loadIfPossible(file);
    if (symbols == null) {
      throw new TransportException(
          "the distribution's does not load: " + DynamicLinker.whyNotLoaded(file));
    }
    // A provider registers itself as it loads, so it needs no file in /etc/libibverbs.d.
    File[] providers = folder.toFile().listFiles((_, name) -> name.contains("-rdmav"));
    for (File provider : requireNonNullElse(providers, new File[0])) {
      loadIfPossible(provider.getPath());
    }
    return new Library(symbols, folder.toString(), true);
  }

  private static Library loadFromSystem(@Nullable String whyNotBundled) {
    SymbolLookup symbols = loadIfPossible(SYSTEM_NAME);
    if (symbols == null) {
      throw new TransportException(
          ("cannot load %s from the system (%s), and %s. Install rdma-core in the image"
                  + " (Debian: libibverbs1 and ibverbs-providers).")
              .formatted(SYSTEM_NAME, DynamicLinker.whyNotLoaded(SYSTEM_NAME), whyNotBundled));
    }
    return new Library(symbols, "the system");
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
    if (bundled) {
      return loadFromSystem("the distribution's has no provider for " + name).open(name);
    }
    throw new TransportException(
        ("libibverbs from %s has no provider for %s. Install the device's provider in the image"
                + " (Debian: ibverbs-providers).")
            .formatted(origin, name));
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

  private static @Nullable SymbolLookup loadIfPossible(String library) {
    try {
      return SymbolLookup.libraryLookup(library, Arena.global());
    } catch (IllegalArgumentException absentOrUnfit) {
      return null;
    }
  }
}
