package dev.rankwire.agent.mpirun;

import dev.rankwire.pmi.protocol.ProtocolException;
import java.util.ArrayList;
import java.util.List;

/**
 * One pod as mpirun sees it.
 *
 * @param slots how many ranks it is meant for; 0 keeps it out of the host files
 * @param name what the host files call it
 * @param ownName what it calls itself, which is the name that Hydra's daemons call back
 */
public record Host(String address, int slots, String name, String ownName) {
  /** This host as one word, which its pod sends to pod 0 in place of its address. */
  public String word() {
    return String.join(",", address, Integer.toString(slots), name, ownName);
  }

  static Host parse(String word) {
    String[] parts = word.split(",", -1);
    if (parts.length != 4 || !parts[1].matches("[0-9]{1,9}")) {
      throw new ProtocolException("a pod has joined that was not started for launch: Mpirun");
    }
    return new Host(parts[0], Integer.parseInt(parts[1]), parts[2], parts[3]);
  }

  Host named(String other) {
    return new Host(address, slots, other, ownName);
  }

  /** Its names, with the longer and shorter forms that a cluster's DNS would know. */
  List<String> names() {
    List<String> names = new ArrayList<>();
    if (!name.equals(address)) {
      for (int end = name.length(); end > 0; end = name.lastIndexOf('.', end - 1)) {
        names.add(name.substring(0, end));
      }
      if (name.endsWith(".svc")) {
        names.add(name + ".cluster.local");
      }
    }
    if (!names.contains(ownName)) {
      names.add(ownName);
    }
    return names;
  }
}
