package dev.rankwire.benchmarks.links;

import java.util.List;

/** A node's usable ports, and what {@code rankwire doctor} says there. */
record Node(String name, List<String> ports, String doctor) {
  String encode() {
    return name + "\n" + String.join(",", ports) + "\n" + doctor;
  }

  static Node decode(String text) {
    String[] parts = text.split("\n", 3);
    return new Node(
        parts[0], parts[1].isEmpty() ? List.of() : List.of(parts[1].split(",")), parts[2]);
  }
}
