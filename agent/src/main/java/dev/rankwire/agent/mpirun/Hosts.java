package dev.rankwire.agent.mpirun;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;

/**
 * An attempt's pods in order: which one a name means, and the files that list them. With host
 * networking the pods on a node have one address and one host name, and mpirun must still take each
 * for a host of its own.
 */
public final class Hosts {
  /** How a host file gives a host's slots. The constants are spelt as in the agent's variable. */
  public enum Format {
    OpenMPI(" slots="),
    Hydra(":");

    private final String separator;

    Format(String separator) {
      this.separator = separator;
    }
  }

  private final List<Host> all = new ArrayList<>();
  private final int self;
  private final Map<String, Integer> byName = new HashMap<>();

  /** {@code words} are those of {@link Host#word}, and {@code self} is this pod's index. */
  public Hosts(List<String> words, int self) {
    this.self = self;
    Set<String> taken = new HashSet<>();
    for (String word : words) {
      Host host = Host.parse(word);
      all.add(taken.add(host.name()) ? host : host.named("pod-" + all.size()));
    }
    for (int pod = 0; pod < all.size(); pod++) {
      byName.putIfAbsent(addressOf(pod), pod);
      for (String name : all.get(pod).names()) {
        byName.putIfAbsent(name.toLowerCase(Locale.ROOT), pod);
      }
    }
    for (String loopback : List.of("localhost", "127.0.0.1", "::1")) {
      byName.putIfAbsent(loopback, self);
    }
  }

  Host get(int pod) {
    return all.get(pod);
  }

  /** Those that have slots. */
  public List<Host> workers() {
    return all.stream().filter(host -> host.slots() > 0).toList();
  }

  /** The slots of each worker. */
  public int slotsEach() {
    return all.stream().mapToInt(Host::slots).max().orElseThrow();
  }

  OptionalInt find(String name) {
    String plain = name.endsWith(".") ? name.substring(0, name.length() - 1) : name;
    String lower = plain.toLowerCase(Locale.ROOT);
    // A cluster's domain need not be cluster.local, and "hostname -f" ends in it.
    Integer pod =
        byName.getOrDefault(lower, byName.get(lower.replaceFirst("^(.*\\.svc)\\..*", "$1")));
    return pod == null ? OptionalInt.empty() : OptionalInt.of(pod);
  }

  /** True with host networking and two pods on a node. */
  boolean shareAnAddress() {
    return all.stream().map(Host::address).distinct().count() < all.size();
  }

  /** Whether an earlier pod that has slots is on this pod's node, with host networking. */
  boolean followsAWorkerOnItsNode() {
    return all.subList(0, self).stream()
        .anyMatch(host -> host.slots() > 0 && host.address().equals(get(self).address()));
  }

  String words() {
    return lines(all, Host::word);
  }

  String names() {
    return lines(workers(), Host::name);
  }

  String hostfile(Format format) {
    return lines(workers(), host -> host.name() + format.separator + host.slots());
  }

  /** For Open MPI: all slots on one host. */
  String localHostfile() {
    return "localhost" + Format.OpenMPI.separator + allSlots() + "\n";
  }

  int allSlots() {
    return all.stream().mapToInt(Host::slots).sum();
  }

  /** What elastic Horovod runs to find its hosts. */
  String discoveryScript() {
    return "#!/bin/sh\n" + lines(workers(), host -> "echo " + host.name());
  }

  /** In the format of {@code /etc/hosts}. */
  String addresses() {
    StringBuilder lines = new StringBuilder();
    for (int pod = 0; pod < all.size(); pod++) {
      List<String> names = get(pod).names();
      if (isBesideLauncher(pod)) {
        names.remove(get(self).ownName());
      }
      lines.append(addressOf(pod) + "\t" + String.join(" ", names) + "\n");
    }
    return lines.toString();
  }

  /**
   * Open MPI and Hydra start a host's ranks in their own pod if its name leads to an address of
   * that pod's interfaces. A loopback address reaches the same network, and no interface lists it.
   * Hydra also knows 127.0.1.1, so these start at 127.1.0.1.
   */
  private String addressOf(int pod) {
    return isBesideLauncher(pod)
        ? "127." + (1 + (pod >> 16)) + "." + (pod >> 8 & 0xff) + "." + (pod & 0xff)
        : get(pod).address();
  }

  private boolean isBesideLauncher(int pod) {
    return self == 0 && pod > 0 && get(pod).address().equals(get(0).address());
  }

  private static String lines(List<Host> hosts, Function<Host, String> line) {
    return hosts.stream().map(host -> line.apply(host) + "\n").collect(joining());
  }
}
