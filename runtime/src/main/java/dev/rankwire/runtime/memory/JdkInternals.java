package dev.rankwire.runtime.memory;

import static java.lang.invoke.MethodType.methodType;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.nio.Buffer;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;
import sun.reflect.ReflectionFactory;

/**
 * What the JDK's own channels do with a buffer or a socket, and no public API offers. It needs no
 * flag and no {@link Unchecked}. On a JDK that lacks any of it, every method throws an {@link
 * MpiFailure}, so a buffer that cannot be held open is never used. Arrays need none of it.
 */
@SuppressWarnings("SunApi")
public final class JdkInternals {
  /** A record, so that the JIT takes its fields for constants. */
  private record Handles(
      MethodHandle isCloseable,
      MethodHandle acquire,
      MethodHandle release,
      MethodHandle attachment,
      MethodHandle segment,
      MethodHandle descriptor) {}

  /** Null on a JDK that lacks any of them. Then {@link #ABSENCE} says what is missing. */
  private static final @Nullable Handles HANDLES;

  private static final @Nullable Throwable ABSENCE;

  static {
    Handles found = null;
    Throwable absence = null;
    try {
      found = findHandles();
    } catch (ReflectiveOperationException | LinkageError | RuntimeException e) {
      absence = e;
    }
    HANDLES = found;
    ABSENCE = absence;
  }

  private JdkInternals() {}

  /** False for the scope of an automatic arena, of the global one, and of a direct buffer. */
  static boolean isCloseable(MemorySegment.Scope scope) {
    try {
      return (boolean) handles().isCloseable().invokeExact((Object) scope);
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
      handles().acquire().invokeExact((Object) scope);
    } catch (Throwable e) {
      throw rethrown(e);
    }
  }

  /** Any thread may call it, also for a confined arena. */
  static void release(MemorySegment.Scope scope) {
    try {
      handles().release().invokeExact((Object) scope);
    } catch (Throwable e) {
      throw rethrown(e);
    }
  }

  /** The buffer that a direct slice or view was first made from, if there is one. */
  static @Nullable Object attachmentOf(Buffer direct) {
    try {
      return (Object) handles().attachment().invokeExact((Object) direct);
    } catch (Throwable e) {
      throw rethrown(e);
    }
  }

  /** The segment that a buffer was made from, or null. */
  static @Nullable MemorySegment segmentOf(Buffer buffer) {
    try {
      return (MemorySegment) handles().segment().invokeExact(buffer);
    } catch (Throwable e) {
      throw rethrown(e);
    }
  }

  public static boolean areAvailable() {
    return HANDLES != null;
  }

  /** The channel's file descriptor, which is valid until the channel is closed. */
  public static int descriptorOf(SocketChannel channel) {
    try {
      return (int) handles().descriptor().invokeExact((Object) channel);
    } catch (Throwable e) {
      throw rethrown(e);
    }
  }

  private static Handles handles() {
    if (HANDLES == null) {
      throw new MpiFailure(
          ErrorClass.UNSUPPORTED_OPERATION,
          "this JVM offers no way to keep a buffer's memory alive during a call ("
              + ABSENCE
              + "); use the JDK of Rankwire's distribution, or a JDK 25 with the module"
              + " jdk.unsupported");
    }
    return HANDLES;
  }

  private static Handles findHandles() throws ReflectiveOperationException {
    Lookup jdk = fullLookup();
    Class<?> session = Class.forName("jdk.internal.foreign.MemorySessionImpl");
    return new Handles(
        method(jdk, session, "isCloseable", boolean.class),
        method(jdk, session, "acquire0", void.class),
        method(jdk, session, "release0", void.class),
        method(jdk, Class.forName("sun.nio.ch.DirectBuffer"), "attachment", Object.class),
        jdk.findGetter(Buffer.class, "segment", MemorySegment.class),
        method(jdk, Class.forName("sun.nio.ch.SelChImpl"), "getFDVal", int.class));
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
