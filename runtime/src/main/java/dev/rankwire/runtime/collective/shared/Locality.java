package dev.rankwire.runtime.collective.shared;

import dev.rankwire.os.Affinity;
import dev.rankwire.runtime.memory.NativeMemory;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;

/**
 * The socket, NUMA node and last-level cache that a rank is bound to. Each is named by its lowest
 * CPU, and is {@link #UNKNOWN} if the rank may run outside it or the kernel does not tell.
 */
public record Locality(int socket, int node, int cache) {
  public static final int UNKNOWN = -1;
  static final int LEVELS = 3;
  static final Path SYSFS_CPUS = Path.of("/sys/devices/system/cpu");

  /** That of the calling thread. */
  public static Locality current() {
    return of(SYSFS_CPUS, Affinity.get());
  }

  /** The one CPU that the calling thread may run on, or {@link #UNKNOWN}. */
  public static int currentCpu() {
    BitSet allowed = Affinity.get();
    return allowed.cardinality() == 1 ? allowed.nextSetBit(0) : UNKNOWN;
  }

  /** For a rank that may run on the {@code allowed} CPUs. */
  static Locality of(Path sysfsCpus, BitSet allowed) {
    Path cpu = sysfsCpus.resolve("cpu" + allowed.nextSetBit(0));
    return new Locality(
        domain(cpu, "topology", "core_siblings_list", allowed),
        domain(cpu, "node[0-9]*", "cpulist", allowed),
        domain(cpu.resolve("cache"), "index[0-9]", "shared_cpu_list", allowed));
  }

  static Locality readFrom(long address) {
    return new Locality(
        NativeMemory.getInt(address),
        NativeMemory.getInt(address + Integer.BYTES),
        NativeMemory.getInt(address + 2 * Integer.BYTES));
  }

  void writeTo(long address) {
    for (int level = 0; level < LEVELS; level++) {
      NativeMemory.putInt(address + (long) level * Integer.BYTES, at(level));
    }
  }

  /** Level 0 is the widest. */
  int at(int level) {
    return List.of(socket, node, cache).get(level);
  }

  /** Reads the list in the last of the folders that match. */
  private static int domain(Path parent, String folders, String list, BitSet allowed) {
    try (DirectoryStream<Path> matches = Files.newDirectoryStream(parent, folders)) {
      Path last = null;
      for (Path folder : matches) {
        last = last == null || folder.compareTo(last) > 0 ? folder : last;
      }
      if (last == null) {
        return UNKNOWN;
      }
      BitSet cpus = parse(Files.readString(last.resolve(list)));
      BitSet outside = (BitSet) allowed.clone();
      outside.andNot(cpus);
      return outside.isEmpty() ? cpus.nextSetBit(0) : UNKNOWN;
    } catch (IOException | NumberFormatException hiddenBySandbox) {
      return UNKNOWN;
    }
  }

  /** A list such as {@code 0-7,64-71}. */
  private static BitSet parse(String list) {
    BitSet cpus = new BitSet();
    for (String range : list.strip().split(",", -1)) {
      String[] ends = range.split("-", -1);
      cpus.set(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]) + 1);
    }
    return cpus;
  }
}
