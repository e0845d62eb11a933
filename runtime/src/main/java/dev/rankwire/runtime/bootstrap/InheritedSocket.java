package dev.rankwire.runtime.bootstrap;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.rankwire.pmi.protocol.ByteSource;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * A socket that the launcher left open for this process. Java has no way to adopt a descriptor, so
 * this calls the C library. One thread may read while any others write.
 */
final class InheritedSocket implements ByteSource {
  private static final int EINTR = 4;
  private static final int MSG_NOSIGNAL = 0x4000;
  private static final int BUFFER_BYTES = 4096;
  private static final MethodHandle SEND = transferCall("send");
  private static final MethodHandle RECV = transferCall("recv");

  private final int descriptor;
  private final Direction in = new Direction(RECV);
  private final Direction out = new Direction(SEND);
  private int position;
  private int limit;

  InheritedSocket(int descriptor) {
    this.descriptor = descriptor;
  }

  /** Returns false if the other end has gone, or the descriptor is no socket. */
  synchronized boolean write(byte[] bytes) {
    for (int sent = 0; sent < bytes.length; ) {
      int length = Math.min(BUFFER_BYTES, bytes.length - sent);
      MemorySegment.copy(bytes, sent, out.buffer, JAVA_BYTE, 0, length);
      int count = out.transfer(length);
      if (count < 0) {
        return false;
      }
      sent += count;
    }
    return true;
  }

  @Override
  public int next() {
    if (position == limit) {
      position = 0;
      limit = Math.max(0, in.transfer(BUFFER_BYTES));
    }
    return limit == 0 ? -1 : in.buffer.get(JAVA_BYTE, position++) & 0xff;
  }

  private static MethodHandle transferCall(String name) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(
        linker.defaultLookup().findOrThrow(name),
        FunctionDescriptor.of(JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT),
        Linker.Option.captureCallState("errno"));
  }

  private final class Direction {
    private final MethodHandle call;
    private final MemorySegment buffer = Arena.ofAuto().allocate(BUFFER_BYTES);
    private final MemorySegment errno = Arena.ofAuto().allocate(Linker.Option.captureStateLayout());

    Direction(MethodHandle call) {
      this.call = call;
    }

    int transfer(long length) {
      long count;
      do {
        try {
          count =
              (long) call.invokeExact(errno, descriptor, buffer.address(), length, MSG_NOSIGNAL);
        } catch (Throwable e) {
          throw new IllegalStateException("cannot call the C library", e);
        }
      } while (count < 0 && errno.get(JAVA_INT, 0) == EINTR);
      return (int) count;
    }
  }
}
