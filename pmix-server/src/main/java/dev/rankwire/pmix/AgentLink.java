package dev.rankwire.pmix;

import dev.rankwire.pmi.protocol.ByteSource;
import dev.rankwire.pmi.protocol.PmixCodec;
import dev.rankwire.pmi.protocol.PmixMessage;
import dev.rankwire.pmi.protocol.PmixMessage.Namespace;
import dev.rankwire.pmi.protocol.PmixMessage.Operation;
import dev.rankwire.pmi.protocol.PmixMessage.Reply;
import dev.rankwire.pmi.protocol.PmixMessage.Request;
import dev.rankwire.pmi.protocol.ProtocolException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * The socket to the agent. Any thread may send, and replies are handled on the one that listens.
 */
final class AgentLink implements ByteSource {
  private final InputStream input;
  private final OutputStream output;
  private final AtomicInteger requests = new AtomicInteger();
  private final Map<Integer, Consumer<Reply>> askers = new ConcurrentHashMap<>();
  private final byte[] buffer = new byte[64 * 1024];
  private int position;
  private int limit;

  AgentLink(InputStream input, OutputStream output) {
    this.input = input;
    this.output = output;
  }

  synchronized void send(PmixMessage message) {
    try {
      output.write(PmixCodec.encode(message));
    } catch (IOException e) {
      throw new UncheckedIOException("cannot write to the agent", e);
    }
  }

  void ask(Operation operation, Consumer<Reply> asker) {
    int id = requests.incrementAndGet();
    askers.put(id, asker);
    send(new Request(id, operation));
  }

  /** {@code asker} hears the replies in the order of the operations, which run one at a time. */
  void askAll(List<Operation> operations, Consumer<List<Reply>> asker) {
    askRest(operations, new ArrayList<>(), asker);
  }

  /** Returns when the agent has closed the socket. */
  void listen(Consumer<Namespace> register) {
    for (PmixMessage next = PmixCodec.read(this); next != null; next = PmixCodec.read(this)) {
      if (next instanceof Namespace namespace) {
        register.accept(namespace);
      } else if (next instanceof Reply reply && askers.containsKey(reply.id())) {
        Objects.requireNonNull(askers.remove(reply.id())).accept(reply);
      } else {
        throw new ProtocolException("the agent sent a " + next.getClass().getSimpleName());
      }
    }
  }

  @Override
  public int next() {
    try {
      if (position == limit) {
        position = 0;
        limit = Math.max(0, input.read(buffer));
      }
      return limit == 0 ? -1 : buffer[position++] & 0xff;
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read from the agent", e);
    }
  }

  private void askRest(List<Operation> all, List<Reply> replies, Consumer<List<Reply>> asker) {
    if (replies.size() == all.size()) {
      asker.accept(replies);
    } else {
      ask(
          all.get(replies.size()),
          reply -> {
            replies.add(reply);
            askRest(all, replies, asker);
          });
    }
  }
}
