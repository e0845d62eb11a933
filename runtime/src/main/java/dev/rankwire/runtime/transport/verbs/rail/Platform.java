package dev.rankwire.runtime.transport.verbs.rail;

import dev.rankwire.os.ResourceLimit;
import dev.rankwire.runtime.transport.verbs.fabric.Host;
import dev.rankwire.runtime.transport.verbs.ibv.Library;
import java.nio.file.Path;

/**
 * All that the transport takes from outside the JVM: sysfs, libibverbs, and the right to pin
 * memory. It is the real machine's, unless a test has bound {@link #CURRENT} to a model.
 */
public interface Platform {
  /** Read by the thread that opens the rails. */
  ScopedValue<Platform> CURRENT = ScopedValue.newInstance();

  static Platform current() {
    return CURRENT.orElse(new Linux(Host.current()));
  }

  Host host();

  Library loadLibrary();

  /** Raises the locked-memory limit as far as it may go. In bytes, or {@link Long#MAX_VALUE}. */
  long raiseLockLimit();

  /** The machine that this process runs on. */
  record Linux(Host host) implements Platform {
    @Override
    public Library loadLibrary() {
      return Library.load(Path.of(System.getProperty("java.home"), "lib", "verbs"));
    }

    @Override
    public long raiseLockLimit() {
      if (host.mayLockAnyAmount()) {
        return Long.MAX_VALUE;
      }
      ResourceLimit.LOCKED_MEMORY.raiseToHard();
      return ResourceLimit.LOCKED_MEMORY.soft();
    }
  }
}
