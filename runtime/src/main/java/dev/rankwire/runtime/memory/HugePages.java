package dev.rankwire.runtime.memory;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.rankwire.os.Memory;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Long direct buffers on transparent huge pages. The kernel pins a buffer page by page when it
 * copies between processes, which for small pages takes longer than the copy.
 */
final class HugePages {
  static final int PAGE_BYTES = 2 << 20;

  private static final Path SETTINGS = Path.of("/sys/kernel/mm/transparent_hugepage");

  /** Aligning a buffer wastes a page. Together they may waste one part in so many of the limit. */
  private static final int WASTE_DIVISOR = 32;

  static final HugePages OF_PROCESS = new HugePages(areOffered() ? pagesToWaste() : 0);

  private final Cleaner cleaner = Cleaner.create();
  private final Semaphore waste;

  HugePages(int mostBuffers) {
    waste = new Semaphore(mostBuffers);
  }

  /** A zeroed buffer that starts on a huge page, or null if there is no room to align one. */
  @Nullable ByteBuffer allocate(int capacity) {
    if (capacity > Integer.MAX_VALUE - PAGE_BYTES || !waste.tryAcquire()) {
      return null;
    }
    ByteBuffer padded;
    try {
      padded = ByteBuffer.allocateDirect(capacity + PAGE_BYTES);
    } catch (OutOfMemoryError e) {
      waste.release();
      return null;
    }
    cleaner.register(padded, waste::release);
    ByteBuffer buffer = DirectBuffers.aligned(padded, PAGE_BYTES, capacity);
    moveToHugePages(MemorySegment.ofBuffer(buffer).asSlice(0, capacity & -PAGE_BYTES));
    return buffer;
  }

  /** The JDK has zeroed the memory, so it has small pages by now. A refusal only costs speed. */
  private static void moveToHugePages(MemorySegment pages) {
    if (Memory.madvise(pages.address(), pages.byteSize(), Memory.MADV_HUGEPAGE) == 0) {
      Memory.madvise(pages.address(), pages.byteSize(), Memory.MADV_DONTNEED);
      pages.fill((byte) 0);
    }
  }

  static boolean areOffered() {
    try {
      return !Files.readString(SETTINGS.resolve("enabled")).contains("[never]")
          && Files.readString(SETTINGS.resolve("hpage_pmd_size")).equals(PAGE_BYTES + "\n");
    } catch (IOException e) {
      return false;
    }
  }

  /** The heap's limit is also that of direct memory, unless the user has fitted one to the job. */
  private static int pagesToWaste() {
    boolean limitIsTheHeaps =
        ModuleLayer.boot().findModule("jdk.management").isPresent()
            && !JvmFlags.limitDirectMemory();
    boolean mayAdvise = Memory.class.getModule().isNativeAccessEnabled();
    long pages = Runtime.getRuntime().maxMemory() / WASTE_DIVISOR / PAGE_BYTES;
    return limitIsTheHeaps && mayAdvise ? Math.clamp(pages, 0, Integer.MAX_VALUE) : 0;
  }

  /** A separate class, because a JVM need not have the module. */
  private static final class JvmFlags {
    static boolean limitDirectMemory() {
      try {
        HotSpotDiagnosticMXBean jvm =
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        return jvm == null || !jvm.getVMOption("MaxDirectMemorySize").getValue().equals("0");
      } catch (IllegalArgumentException notHotSpot) {
        return true;
      }
    }
  }
}
