package dev.rankwire.pmi.server;

import dev.rankwire.pmi.protocol.LinkCodec;
import dev.rankwire.pmi.protocol.LinkMessage;
import dev.rankwire.pmi.protocol.ProtocolException;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageCodec;
import java.util.List;

/** Turns bytes into {@link LinkMessage}s and back. A length is judged before its body is kept. */
final class LinkMessageCodec extends ByteToMessageCodec<LinkMessage> {
  LinkMessageCodec() {
    super(LinkMessage.class);
  }

  @Override
  protected void encode(ChannelHandlerContext context, LinkMessage message, ByteBuf out) {
    byte[] bytes = LinkCodec.encode(message);
    out.writeInt(bytes.length).writeBytes(bytes);
  }

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
    if (in.readableBytes() < Integer.BYTES) {
      return;
    }
    int length = in.getInt(in.readerIndex());
    if (length < 1 || length > LinkCodec.MAX_UPWARD_BYTES) {
      in.skipBytes(in.readableBytes());
      throw new ProtocolException(
          "a message must have 1 to " + LinkCodec.MAX_UPWARD_BYTES + " bytes");
    }
    if (in.readableBytes() >= Integer.BYTES + length) {
      out.add(LinkCodec.decode(in.skipBytes(Integer.BYTES).readSlice(length).nioBuffer()));
    }
  }
}
