package dev.rankwire.runtime.transport.verbs.fabric;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * The machine as this process sees it.
 *
 * @param root the folder that holds sys, dev and proc
 * @param prefixes each address of this network namespace, and its prefix length within 128 bits
 */
public record Host(File root, Supplier<Map<InetAddress, Integer>> prefixes) {
  private static final int MAX_FILE_BYTES = 64 * 1024;
  private static final int MAX_CPUS = 1 << 16;
  private static final int CAP_IPC_LOCK = 14;
  private static final int IPV4_MAPPED_BITS = 96;

  public static Host current() {
    return new Host(new File("/"), Host::interfacePrefixes);
  }

  /** Whether the kernel waives the locked-memory limit, which it does in no user namespace. */
  public boolean mayLockAnyAmount() {
    String capabilities = status("CapEff");
    String users = read("proc/self/uid_map");
    return !capabilities.isEmpty()
        && (Long.parseUnsignedLong(capabilities, 16) >>> CAP_IPC_LOCK & 1) == 1
        && (users.isEmpty() || users.endsWith(" 4294967295"));
  }

  BitSet allowedCpus() {
    return parseCpus(status("Cpus_allowed_list"));
  }

  /** From a list such as {@code 0-3,8}. */
  static BitSet parseCpus(String list) {
    BitSet cpus = new BitSet();
    for (String range : list.split(",", -1)) {
      if (!range.isEmpty()) {
        int dash = range.indexOf('-');
        int first = Integer.parseInt(dash < 0 ? range : range.substring(0, dash));
        int last = Integer.parseInt(range.substring(dash + 1));
        cpus.set(Math.min(first, MAX_CPUS), Math.min(last + 1, MAX_CPUS));
      }
    }
    return cpus;
  }

  /** Empty if the file is absent or refuses to be read, as an empty slot of a GID table does. */
  String read(String path) {
    try (InputStream in = new FileInputStream(new File(root, path))) {
      return new String(in.readNBytes(MAX_FILE_BYTES), StandardCharsets.ISO_8859_1).strip();
    } catch (IOException e) {
      return "";
    }
  }

  /** Sorted, and empty if the folder is absent. */
  List<String> list(String path) {
    String[] names = new File(root, path).list();
    if (names == null) {
      return List.of();
    }
    Arrays.sort(names);
    return List.of(names);
  }

  private String status(String field) {
    for (String line : read("proc/self/status").split("\n", -1)) {
      if (line.startsWith(field + ":")) {
        return line.substring(field.length() + 1).strip();
      }
    }
    return "";
  }

  private static Map<InetAddress, Integer> interfacePrefixes() {
    Map<InetAddress, Integer> prefixes = new HashMap<>();
    try {
      for (NetworkInterface each : Collections.list(NetworkInterface.getNetworkInterfaces())) {
        for (InterfaceAddress own : each.getInterfaceAddresses()) {
          int mapped = own.getAddress() instanceof Inet4Address ? IPV4_MAPPED_BITS : 0;
          prefixes.put(own.getAddress(), mapped + own.getNetworkPrefixLength());
        }
      }
    } catch (SocketException noInterfaces) {
      // Every GID then counts as not local, and all stay usable.
    }
    return prefixes;
  }
}
