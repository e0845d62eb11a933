package dev.rankwire.runtime.transport.verbs.connection;

import dev.rankwire.runtime.transport.TransportException;
import dev.rankwire.runtime.transport.verbs.fabric.Gid;
import dev.rankwire.runtime.transport.verbs.fabric.Port;
import dev.rankwire.runtime.transport.verbs.rail.LinkSize;
import dev.rankwire.runtime.transport.verbs.rail.RailAddress;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * What a rank tells a new peer about itself.
 *
 * @param size the largest link that the rank has room for
 * @param needsDatagrams whether it has room for fewer connections than it has peers
 * @param window the frames that the peer may have under way on a full link
 * @param smallWindow the same on a small link
 */
public record Hello(
    LinkSize size, boolean needsDatagrams, int window, int smallWindow, List<RailAddress> rails) {
  private static final int MAX_BYTES_PER_RAIL = 512;

  int windowOn(LinkSize agreed) {
    return agreed == LinkSize.FULL ? window : smallWindow;
  }

  public List<Port> ports() {
    return rails.stream().map(RailAddress::port).toList();
  }

  @SuppressWarnings("EnumOrdinal") // The handshake has checked that both ends have one version.
  ByteBuffer encode() {
    ByteBuffer out = ByteBuffer.allocate((rails.size() + 1) * MAX_BYTES_PER_RAIL);
    out.put((byte) size.ordinal()).put((byte) (needsDatagrams ? 1 : 0));
    out.putInt(window).putInt(smallWindow).put((byte) rails.size());
    for (RailAddress rail : rails) {
      byte[] device = rail.port().device().getBytes(StandardCharsets.UTF_8);
      out.put((byte) device.length).put(device).putInt(rail.port().number());
      out.put((byte) rail.port().links());
      out.put((byte) rail.port().gids().size());
      for (Gid gid : rail.port().gids()) {
        out.put((byte) gid.index()).put((byte) gid.kind().ordinal());
        out.putLong(gid.high()).putLong(gid.low()).putShort((short) gid.prefixBits());
      }
      out.putInt(rail.lid())
          .put((byte) (rail.needsGlobalHeader() ? 1 : 0))
          .putInt(rail.mtu())
          .putInt(rail.readsIssued())
          .putInt(rail.readsServed());
      out.putLong(rail.maxMessage()).putLong(rail.stagingAddress()).putInt(rail.stagingKey());
    }
    return out;
  }

  /** Throws {@link TransportException}, and nothing else, on bytes that no rank sends. */
  public static Hello decode(ByteBuffer in) {
    Hello hello;
    try {
      hello = read(in);
    } catch (BufferUnderflowException | IndexOutOfBoundsException e) {
      throw new TransportException("the set-up is malformed: the hello is cut short or damaged", e);
    }
    if (hello.window < 1
        || hello.smallWindow < 1
        || hello.rails.stream().anyMatch(rail -> rail.mtu() < 1 || rail.maxMessage() < 1)) {
      throw new TransportException("the set-up is malformed: the hello leaves room for no message");
    }
    return hello;
  }

  @SuppressWarnings("EnumOrdinal")
  private static Hello read(ByteBuffer in) {
    LinkSize size = LinkSize.values()[in.get()];
    boolean needsDatagrams = in.get() != 0;
    int window = in.getInt();
    int smallWindow = in.getInt();
    List<RailAddress> rails = new ArrayList<>();
    for (int left = in.get(); left > 0; left--) {
      rails.add(
          new RailAddress(
              decodePort(in),
              in.getInt(),
              in.get() != 0,
              in.getInt(),
              in.getInt(),
              in.getInt(),
              in.getLong(),
              in.getLong(),
              in.getInt()));
    }
    return new Hello(size, needsDatagrams, window, smallWindow, rails);
  }

  @SuppressWarnings("EnumOrdinal")
  private static Port decodePort(ByteBuffer in) {
    byte[] device = new byte[Byte.toUnsignedInt(in.get())];
    in.get(device);
    int number = in.getInt();
    int links = in.get();
    List<Gid> gids = new ArrayList<>();
    for (int left = in.get(); left > 0; left--) {
      int index = Byte.toUnsignedInt(in.get());
      Gid.Kind kind = Gid.Kind.values()[in.get()];
      gids.add(new Gid(index, kind, in.getLong(), in.getLong(), in.getShort()));
    }
    return new Port(new String(device, StandardCharsets.UTF_8), number, links, gids);
  }
}
