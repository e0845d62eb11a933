package dev.rankwire.runtime.transport.verbs.model;

import dev.rankwire.runtime.transport.verbs.fabric.Host;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A machine: its cards, and the part of sysfs and /dev that describes them. */
public final class ModelNode {
  final ModelFabric fabric;
  final int index;
  final List<Card> cards = new ArrayList<>();
  final Map<InetAddress, Integer> prefixes = new ConcurrentHashMap<>();

  private final Path root;

  ModelNode(ModelFabric fabric, int index, int rails, Path root) {
    this.fabric = fabric;
    this.index = index;
    this.root = root;
    for (int rail = 0; rail < rails; rail++) {
      cards.add(new Card(this, rail));
    }
  }

  public Card card(int rail) {
    return cards.get(rail);
  }

  /** Its ranks run in pods that have no address on the RDMA network, and borrow the node's. */
  public void hideAddresses() {
    prefixes.clear();
  }

  Host host() {
    return new Host(root.toFile(), () -> Map.copyOf(prefixes));
  }

  void write(String file, String text) {
    try {
      Path path = root.resolve(file);
      path.toFile().getParentFile().mkdirs();
      Files.writeString(path, text + "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void move(String from, String to) {
    try {
      Files.move(root.resolve(from), root.resolve(to));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
