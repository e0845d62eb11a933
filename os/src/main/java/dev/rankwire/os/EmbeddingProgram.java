package dev.rankwire.os;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.rankwire.os.ProcessSymbols.Location;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The C program that has this JVM in its process, through Rankwire's {@code libmpi.so.12}. */
public final class EmbeddingProgram {
  /** The address of the library's {@code rankwire_callers}, or 0 in a Java program. */
  private static final long CALLERS = Long.getLong("dev.rankwire.callers", 0);

  /** Enough to get past the library, a tool and a language's binding. */
  private static final int MAX_FRAMES = 12;

  private static final int MAX_KNOWN_SITES = 4096;
  private static final Map<List<Long>, String> KNOWN_SITES = new ConcurrentHashMap<>();

  private EmbeddingProgram() {}

  /**
   * The return addresses of the calling thread's MPI call, innermost first. One of the JVM's own
   * threads gets one address, of the latest call of the thread that has started the JVM.
   */
  public static List<Long> callers() {
    if (CALLERS == 0) {
      return List.of();
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment addresses = arena.allocate(JAVA_LONG, MAX_FRAMES);
      int count = (int) FunctionPointer.call(CALLERS, addresses.address(), MAX_FRAMES);
      return Arrays.stream(addresses.toArray(JAVA_LONG), 0, count).boxed().toList();
    }
  }

  /** The innermost that is the program's, as in {@code exchange (halo.c:41)}, or empty. */
  public static String siteOf(List<Long> callers) {
    if (KNOWN_SITES.size() >= MAX_KNOWN_SITES) {
      return KNOWN_SITES.getOrDefault(callers, "");
    }
    return callers.isEmpty() ? "" : KNOWN_SITES.computeIfAbsent(callers, EmbeddingProgram::lookUp);
  }

  private static String lookUp(List<Long> callers) {
    try (ProcessSymbols symbols = ProcessSymbols.of(ProcessHandle.current().pid())) {
      List<Location> frames = callers.stream().map(each -> symbols.symbolAt(each - 1)).toList();
      int caller = CallSite.of(frames).caller();
      return caller < 0 ? "" : symbols.locate(callers.get(caller) - 1).site();
    } catch (IOException noElfutils) {
      return "";
    }
  }
}
