package dev.rankwire.runtime.memory;

import static java.lang.invoke.MethodType.methodType;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;
import sun.reflect.ReflectionFactory;

/**
 * What the JDK's own channels do with a buffer, and no public API offers. It needs no flag and no
 * {@link Unchecked}. Only a program that gives a segment, or reaches back from a slice, loads it.
 */
@SuppressWarnings("SunApi")
final class JdkInternals {
  private static final MethodHandle IS_CLOSEABLE;
  private static final MethodHandle ACQUIRE;
  private static final MethodHandle RELEASE;
  private static final MethodHandle ATTACHMENT;
  private static final MethodHandle SEGMENT;

  static {
    try {
      Lookup jdk = fullLookup();
      Class<?> session = Class.forName("jdk.internal.foreign.MemorySessionImpl");
      IS_CLOSEABLE = method(jdk, session, "isCloseable", boolean.class);
      ACQUIRE = method(jdk, session, "acquire0", void.class);
      RELEASE = method(jdk, session, "release0", void.class);
      ATTACHMENT =
          method(jdk, Class.forName("sun.nio.ch.DirectBuffer"), "attachment", Object.class);
      SEGMENT = jdk.findGetter(Buffer.class, "segment", MemorySegment.class);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(
          "this JDK keeps arenas in an unknown way; use the JDK of Rankwire's distribution", e);
    }
  }

  private JdkInternals() {}

  /** False for the scope of an automatic arena, of the global one, and of a direct buffer. */
  static boolean isCloseable(MemorySegment.Scope scope) {
    try {
      return (boolean) IS_CLOSEABLE.invokeExact((Object) scope);
    } catch (Throwable e) {
      throw rethrown(e);
    }
  }

  /**
   * Makes the arena refuse to close until {@link #release}.
   *
   * @throws IllegalStateException if it is closed
   * @throws WrongThreadException if it is confined to another thread
   */
  static void acquire(MemorySegment.Scope scope) {
    try {
      ACQUIRE.invokeExact((Object) scope);
    } catch (Throwable e) {
      throw rethrown(e);
    }
  }

  /** Any thread may call it, also for a confined arena. */
  static void release(MemorySegment.Scope scope) {
    try {
      RELEASE.invokeExact((Object) scope);
    } catch (Throwable e) {
      throw rethrown(e);
    }
  }

  /** The buffer that a direct slice or view was first made from, if there is one. */
  static @Nullable Object attachmentOf(Buffer direct) {
    try {
      return (Object) ATTACHMENT.invokeExact((Object) direct);
    } catch (Throwable e) {
      throw rethrown(e);
    }
  }

  /** The segment that a buffer was made from, or null. */
  static @Nullable MemorySegment segmentOf(Buffer buffer) {
    try {
      return (MemorySegment) SEGMENT.invokeExact(buffer);
    } catch (Throwable e) {
      throw rethrown(e);
    }
  }

  private static Lookup fullLookup() throws ReflectiveOperationException {
    int allModes = -1;
    return (Lookup)
        ReflectionFactory.getReflectionFactory()
            .newConstructorForSerialization(
                Lookup.class,
                Lookup.class.getDeclaredConstructor(Class.class, Class.class, int.class))
            .newInstance(Object.class, null, allModes);
  }

  private static MethodHandle method(Lookup jdk, Class<?> owner, String name, Class<?> result)
      throws ReflectiveOperationException {
    MethodType type = methodType(result);
    return jdk.findVirtual(owner, name, type).asType(type.appendParameterTypes(Object.class));
  }

  private static RuntimeException rethrown(Throwable thrown) {
    if (thrown instanceof Error error) {
      throw error;
    }
    return thrown instanceof RuntimeException unchecked
        ? unchecked
        : new IllegalStateException(thrown);
  }
}
