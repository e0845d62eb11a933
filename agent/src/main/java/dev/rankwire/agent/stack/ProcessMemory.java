package dev.rankwire.agent.stack;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;

/** Another process's memory, for reading only. */
final class ProcessMemory implements AutoCloseable {
  private final FileChannel file;

  /** The kernel allows it to those who may trace the process. */
  ProcessMemory(int pid) throws IOException {
    file = FileChannel.open(Path.of("/proc/" + pid + "/mem"));
  }

  /** Fewer bytes where the mapping ends. */
  byte[] readUpTo(long address, int length) throws IOException {
    if (address <= 0) {
      throw new EOFException("no memory is at " + address);
    }
    ByteBuffer bytes = ByteBuffer.allocate(length);
    return Arrays.copyOf(bytes.array(), Math.max(0, file.read(bytes, address)));
  }

  ByteBuffer read(long address, int length) throws IOException {
    byte[] bytes = readUpTo(address, length);
    if (bytes.length < length) {
      throw new EOFException("the memory at " + address + " ends early");
    }
    return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
  }

  long longAt(long address) throws IOException {
    return read(address, Long.BYTES).getLong();
  }

  int intAt(long address) throws IOException {
    return read(address, Integer.BYTES).getInt();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
