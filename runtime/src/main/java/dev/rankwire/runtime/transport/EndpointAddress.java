package dev.rankwire.runtime.transport;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * What a process tells those of other process groups, so that they can reach it. It never changes.
 *
 * @param group the random number that names its process group
 * @param rankInJob the number by which the agents of its job know it
 * @param key its half of the key for the handshake with each remote peer
 * @param pod a name that is equal for processes that can share memory
 * @param settings a digest of the settings that communicating ranks must agree on
 * @param verbsVerified whether its own group has found a route by verbs
 * @param addresses by the name of each transport that it offers
 */
public record EndpointAddress(
    long group,
    int rank,
    int rankInJob,
    String key,
    String pod,
    int settings,
    boolean verbsVerified,
    Map<String, String> addresses) {
  /** Every address is padded to this length, so that one collective gathers them. */
  public static final int BYTES = 512;

  public byte[] encode() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      out.writeLong(group);
      out.writeInt(rank);
      out.writeInt(rankInJob);
      out.writeUTF(key);
      out.writeUTF(pod);
      out.writeInt(settings);
      out.writeBoolean(verbsVerified);
      out.writeByte(addresses.size());
      for (Map.Entry<String, String> address : addresses.entrySet()) {
        out.writeUTF(address.getKey());
        out.writeUTF(address.getValue());
      }
    } catch (IOException e) {
      throw new TransportException("cannot encode this rank's addresses: " + e, e);
    }
    if (bytes.size() > BYTES) {
      throw new TransportException("this rank's addresses exceed " + BYTES + " bytes");
    }
    return Arrays.copyOf(bytes.toByteArray(), BYTES);
  }

  /** The address at an index of an array of encoded ones. */
  public static EndpointAddress decode(byte[] encoded, int index) {
    DataInputStream in =
        new DataInputStream(new ByteArrayInputStream(encoded, index * BYTES, BYTES));
    try {
      return new EndpointAddress(
          in.readLong(),
          in.readInt(),
          in.readInt(),
          in.readUTF(),
          in.readUTF(),
          in.readInt(),
          in.readBoolean(),
          addresses(in));
    } catch (IOException e) {
      throw new TransportException("the other group's addresses are malformed", e);
    }
  }

  /** A pod's name starts with that of its job. */
  public boolean sharesJobWith(EndpointAddress other) {
    return other.pod.startsWith(pod.substring(0, pod.lastIndexOf('/') + 1));
  }

  /** Leaves the key out. */
  @Override
  public String toString() {
    return "rank " + rank + " of another process group";
  }

  private static Map<String, String> addresses(DataInputStream in) throws IOException {
    Map<String, String> addresses = new HashMap<>();
    for (int left = in.readByte(); left > 0; left--) {
      addresses.put(in.readUTF(), in.readUTF());
    }
    return addresses;
  }
}
