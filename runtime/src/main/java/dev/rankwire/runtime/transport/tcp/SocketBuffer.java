package dev.rankwire.runtime.transport.tcp;

import dev.rankwire.runtime.jit.CompilationRoot;
import dev.rankwire.runtime.memory.Block;
import dev.rankwire.runtime.memory.NativeMemory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/**
 * Bytes on their way to or from a socket. It starts small and grows to twice the largest frame that
 * it has held, so a peer that sends only short messages costs little. It stays that large unless
 * {@link SocketMemory} is over its limit.
 */
final class SocketBuffer {
  private static final int INITIAL_BYTES = 4096;

  private final SocketMemory memory;
  private final ByteBuffer[] gather = new ByteBuffer[2];
  private Block block;
  private ByteBuffer buffer;
  private long base;
  private int start;
  private int end;

  SocketBuffer(SocketMemory memory) {
    this.memory = memory;
    block = memory.blocks().allocate(INITIAL_BYTES);
    base = block.address();
    buffer = viewOf(block);
  }

  boolean isEmpty() {
    return start == end;
  }

  int size() {
    return end - start;
  }

  /**
   * The address of the first byte. Bytes stay where they are until room is made, or they are
   * written.
   */
  long address() {
    return base + start;
  }

  void consume(int bytes) {
    start += bytes;
  }

  /** Adds so many bytes at the end, and returns their address for the caller to fill. */
  long append(int bytes) {
    makeRoomFor(size() + bytes);
    end += bytes;
    return base + end - bytes;
  }

  /** Ensures that the content can grow to {@code bytes} without moving again. */
  void makeRoomFor(int bytes) {
    if (isEmpty()) {
      start = 0;
      end = 0;
      if (bytes <= INITIAL_BYTES) {
        shrinkIfOverLimit();
      }
    }
    if (start + bytes > buffer.capacity()) {
      moveToFront(bytes);
    }
  }

  /** Reads once, until the content is at most so many bytes. */
  @CompilationRoot
  int readFrom(SocketChannel channel, int most) throws IOException {
    int limit = (int) Math.min(buffer.capacity(), (long) start + most);
    int count = channel.read(buffer.limit(limit).position(end));
    end += Math.max(count, 0);
    return count;
  }

  int writeTo(SocketChannel channel) throws IOException {
    int count = writeWithoutShrinking(channel);
    shrinkIfOverLimit();
    return count;
  }

  /** It leaves the memory that all buffers share alone, so another thread may call it. */
  @CompilationRoot
  int writeWithoutShrinking(SocketChannel channel) throws IOException {
    int count = channel.write(buffer.limit(end).position(start));
    start += count;
    return count;
  }

  /** Writes the content and then native memory in one call, and returns the latter's share. */
  int writeTo(SocketChannel channel, long address, int length) throws IOException {
    gather[0] = buffer.limit(end).position(start);
    gather[1] = memory.views().on(address, length);
    long unused = channel.write(gather);
    start = buffer.position();
    shrinkIfOverLimit();
    return length - gather[1].remaining();
  }

  /** Returns the memory. No bytes may be added, read or written afterwards. */
  void free() {
    memory.blocks().free(block);
  }

  private void shrinkIfOverLimit() {
    if (buffer.capacity() > INITIAL_BYTES && isEmpty() && memory.isOverLimit()) {
      moveTo(memory.blocks().allocate(INITIAL_BYTES));
    }
  }

  private void moveToFront(int bytes) {
    moveTo(bytes > buffer.capacity() ? memory.blocks().allocate(2L * bytes) : block);
  }

  private void moveTo(Block target) {
    NativeMemory.copy(address(), target.address(), size());
    end = size();
    start = 0;
    if (target != block) {
      memory.blocks().free(block);
      block = target;
      base = target.address();
      buffer = viewOf(target);
    }
  }

  private static ByteBuffer viewOf(Block block) {
    return NativeMemory.ALL.asSlice(block.address(), block.capacity()).asByteBuffer();
  }
}
