package mpi;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Element;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.window.Flavor;
import dev.rankwire.runtime.window.WindowMemory;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * Checks the arguments that give a window its memory. Sizes and units count a buffer's elements.
 */
final class WindowArguments {
  private WindowArguments() {}

  static WindowMemory created(@Nullable Object base, long size, int unit) {
    Region memory = memoryOf(base, size);
    return new WindowMemory(
        Flavor.CREATED, memory.size(), unitOf(unit, memory.element()), memory, false);
  }

  static WindowMemory allocated(Flavor flavor, long size, int unit, Element element, Info info) {
    checkSize(size);
    boolean noncontiguous = "true".equals(Info.hints(info).get("alloc_shared_noncontig"));
    return new WindowMemory(
        flavor, size * element.bytes(), unitOf(unit, element), new Region(), noncontiguous);
  }

  /** For the constructor of Open MPI's bindings, whose buffer only names a kind of element. */
  static WindowMemory allocated(
      int flavor, int size, int unit, @Nullable Buffer sample, Info info) {
    if (flavor != Win.FLAVOR_PRIVATE && flavor != Win.FLAVOR_SHARED) {
      throw new MpiFailure(ErrorClass.ARG, flavor + " is not FLAVOR_PRIVATE or FLAVOR_SHARED");
    }
    return allocated(
        flavor == Win.FLAVOR_SHARED ? Flavor.SHARED : Flavor.ALLOCATED,
        size,
        unit,
        sample == null ? Element.BYTE : Region.of(sample).element(),
        info);
  }

  static WindowMemory dynamic() {
    return new WindowMemory(Flavor.DYNAMIC, 0, 1, new Region(), false);
  }

  /** The first {@code size} elements of a buffer. */
  static Region memoryOf(@Nullable Object base, long size) {
    checkSize(size);
    Region memory = Buffers.untyped(base);
    long capacity = memory.size() >> memory.element().shift();
    if (size > capacity) {
      throw new MpiFailure(
          ErrorClass.SIZE,
          "the size is %d, but the buffer has %d elements".formatted(size, capacity));
    }
    return Buffers.writable(memory).slice(0, size << memory.element().shift());
  }

  private static void checkSize(long size) {
    if (size < 0) {
      throw new MpiFailure(ErrorClass.SIZE, "the size " + size + " is negative");
    }
  }

  private static long unitOf(int unit, Element element) {
    if (unit <= 0) {
      throw new MpiFailure(ErrorClass.DISP, "the displacement unit " + unit + " is not positive");
    }
    return (long) unit * element.bytes();
  }
}
