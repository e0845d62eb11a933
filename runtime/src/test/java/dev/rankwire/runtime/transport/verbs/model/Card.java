package dev.rankwire.runtime.transport.verbs.model;

import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_EVENT_DEVICE_FATAL;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_EVENT_GID_CHANGE;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_EVENT_PORT_ACTIVE;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_EVENT_PORT_ERR;

import dev.rankwire.os.Errno;
import dev.rankwire.runtime.memory.NativeMemory;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A card with one port, in one node. Its public methods are what a test can do to it. */
public final class Card {
  static final int PORT = 1;
  static final int MTU = 4096;
  static final int FULL_MEMBER = 0x8000;

  /** The slot of the node's IPv4 address. Those before it hold link-local ones on a real card. */
  public static final int NODE_GID = 3;

  final ModelNode node;
  final List<OpenDevice> opened = new ArrayList<>();
  final Map<Integer, ModelQueuePair> queuePairs = new LinkedHashMap<>();

  /** Each as 32 hexadecimal digits. */
  final Map<Integer, String> gids = new HashMap<>();

  final Set<Opcode> failing = EnumSet.noneOf(Opcode.class);

  /** Cards reach each other only if this is equal. */
  int network;

  int lid;
  boolean up = true;
  boolean needsGlobalHeader;
  int switchMtu = MTU;
  int maxQueuePairs = 1 << 17;
  int errnoWhenFull = Errno.ENOMEM;
  int[] partitionKeys = {0xffff};

  private final ModelFabric fabric;
  private final int rail;
  private String name;
  private int failingResolutions;
  private int datagramsToLose;
  private long stalledUntilTurn;
  private long atomicAddress;
  private long atomicResult;

  Card(ModelNode node, int rail) {
    this.node = node;
    this.fabric = node.fabric;
    this.rail = rail;
    this.network = rail;
    this.name = fabric.profile.devicePrefix + rail;
    publish("node_type", "1: CA");
    publish("ports/1/state", "4: ACTIVE");
    node.write("sys/class/infiniband_verbs/uverbs" + rail + "/ibdev", name);
    node.write("dev/infiniband/uverbs" + rail, "");
    publish("ports/1/gid_attrs/ndevs/0", "rail" + rail);
    setAddress(NODE_GID, "10.%d.0.%d".formatted(rail, node.index + 1), 16, "rail" + rail);
  }

  public String name() {
    return name;
  }

  private void publish(String file, String text) {
    node.write("sys/class/infiniband/" + name + "/" + file, text);
  }

  /** Before any rank starts. */
  public void rename(String next) {
    node.move("sys/class/infiniband/" + name, "sys/class/infiniband/" + next);
    node.write("sys/class/infiniband_verbs/uverbs" + rail + "/ibdev", next);
    name = next;
  }

  /** Gives an interface of the node an IPv4 address, and so the port a GID. */
  public void setAddress(int slot, String address, int prefixBits, String networkInterface) {
    InetAddress parsed = InetAddress.ofLiteral(address);
    node.prefixes.put(parsed, 96 + prefixBits);
    setPodAddress(slot, address, networkInterface);
  }

  /** The same for an interface in another network namespace, whose address no rank here has. */
  public void setPodAddress(int slot, String address, String networkInterface) {
    byte[] bytes = InetAddress.ofLiteral(address).getAddress();
    publish("ports/1/gid_attrs/types/" + slot, "RoCE v2");
    publish("ports/1/gid_attrs/ndevs/" + slot, networkInterface);
    setGid(slot, "00000000000000000000ffff" + HexFormat.of().formatHex(bytes));
  }

  /** Its interface is an 802.3ad bond of so many links. */
  public void bond(int links) {
    node.write("sys/class/net/rail" + rail + "/bonding/ad_num_ports", String.valueOf(links));
  }

  public void removeAddress(int slot) {
    setGid(slot, null);
  }

  /** Makes it an InfiniBand port with this table of partition keys, before any rank starts. */
  public void useInfiniBand(boolean globalHeaderRequired, int... keys) {
    lid = fabric.nextNumber();
    needsGlobalHeader = globalHeaderRequired;
    partitionKeys = keys.clone();
    publish("ports/1/link_layer", "InfiniBand");
    for (int index = 0; index < keys.length; index++) {
      publish("ports/1/pkeys/" + index, "0x%04x".formatted(keys[index]));
    }
    removeAddress(NODE_GID);
    setGid(0, "fe80000000000000%016x".formatted(lid));
  }

  public void setUp(boolean active) {
    publish("ports/1/state", active ? "4: ACTIVE" : "1: DOWN");
    fabric.locked(
        () -> {
          up = active;
          raise(active ? IBV_EVENT_PORT_ACTIVE : IBV_EVENT_PORT_ERR);
        });
  }

  /** Leaves the port up, on a switch that leads to no other card. */
  public void isolate() {
    fabric.locked(() -> network = -fabric.nextNumber());
  }

  /** Its switch drops packets with a longer payload. */
  public void limitPackets(int bytes) {
    fabric.locked(() -> switchMtu = bytes);
  }

  public void limitQueuePairs(int count) {
    fabric.locked(() -> maxQueuePairs = count);
  }

  /** Other processes take every queue pair that is left. Drivers say so by different errors. */
  public void runOutOfQueuePairs(int errno) {
    fabric.locked(
        () -> {
          maxQueuePairs = 0;
          errnoWhenFull = errno;
        });
  }

  /** Every such request that is posted on this card completes with an error. */
  public void fail(Opcode operation) {
    fabric.locked(() -> failing.add(operation));
  }

  /** So many calls that need a neighbour's address fail with ETIMEDOUT. */
  public void failResolutions(int count) {
    fabric.locked(() -> failingResolutions = count);
  }

  /** The next so many that it sends do not arrive. */
  public void loseDatagrams(int count) {
    fabric.locked(() -> datagramsToLose = count);
  }

  /** The card stops for good, as after a fault of its firmware. */
  public void crash() {
    fabric.locked(
        () -> {
          up = false;
          queuePairs.values().forEach(ModelQueuePair::fail);
          raise(IBV_EVENT_DEVICE_FATAL);
        });
  }

  /** The port goes down and comes back, sooner than any request runs out of retries. */
  void flap(int turns) {
    stalledUntilTurn = fabric.wire.turn + turns;
    raise(IBV_EVENT_PORT_ERR);
    raise(IBV_EVENT_PORT_ACTIVE);
  }

  boolean isStalled() {
    return fabric.wire.turn < stalledUntilTurn;
  }

  boolean losesDatagram() {
    datagramsToLose = Math.max(datagramsToLose - 1, -1);
    return datagramsToLose >= 0 || isStalled() || fabric.faults.losesDatagram();
  }

  boolean isInfiniBand() {
    return lid != 0;
  }

  boolean resolves() {
    failingResolutions = Math.max(failingResolutions - 1, -1);
    return failingResolutions < 0;
  }

  /**
   * Reads now and writes later. So the operation is atomic among those of this card, and not
   * against the processor or another card, which is all that {@code IBV_ATOMIC_HCA} promises.
   */
  byte[] startAtomic(WorkRequest request) {
    finishAtomic();
    long old = NativeMemory.getLong(request.remoteAddress);
    boolean adds = request.operation == Opcode.FETCH_AND_ADD;
    if (adds || old == request.compareOrAdd) {
      atomicAddress = request.remoteAddress;
      atomicResult = adds ? old + request.compareOrAdd : request.swap;
    }
    return ByteBuffer.allocate(Long.BYTES).order(ByteOrder.nativeOrder()).putLong(old).array();
  }

  void finishAtomic() {
    if (atomicAddress != 0) {
      NativeMemory.putLong(atomicAddress, atomicResult);
      atomicAddress = 0;
    }
  }

  void raise(int event) {
    opened.forEach(device -> device.raise(event, null));
  }

  private void setGid(int slot, String digits) {
    String shown = digits == null ? "0".repeat(32) : digits;
    publish("ports/1/gids/" + slot, shown.replaceAll("(....)(?!$)", "$1:"));
    fabric.locked(
        () -> {
          gids.compute(slot, (_, _) -> digits);
          raise(IBV_EVENT_GID_CHANGE);
        });
  }
}
