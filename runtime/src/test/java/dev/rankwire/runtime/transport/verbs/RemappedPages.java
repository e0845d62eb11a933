package dev.rankwire.runtime.transport.verbs;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** A range of addresses whose pages can be exchanged, as freeing and allocating again may do. */
@SuppressWarnings("restricted")
final class RemappedPages implements AutoCloseable {
  private static final int PAGE_BYTES = 4096;
  private static final int MADV_DONTNEED = 4;

  private final MethodHandle madvise =
      Linker.nativeLinker()
          .downcallHandle(
              Linker.nativeLinker().defaultLookup().findOrThrow("madvise"),
              FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT));

  private final Arena arena = Arena.ofConfined();
  private final MemorySegment range;

  RemappedPages(int bytes) {
    range = arena.allocate(bytes, PAGE_BYTES);
  }

  MemorySegment view(Arena lifetime) {
    return range.reinterpret(lifetime, null);
  }

  /** A device that pinned the old pages goes on seeing them. */
  void replace() throws Throwable {
    assertThat((int) madvise.invokeExact(range.address(), range.byteSize(), MADV_DONTNEED))
        .isZero();
  }

  @Override
  public void close() {
    arena.close();
  }
}
