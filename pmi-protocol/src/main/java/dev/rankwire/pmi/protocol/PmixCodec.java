package dev.rankwire.pmi.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rankwire.pmi.protocol.PmixMessage.Aborted;
import dev.rankwire.pmi.protocol.PmixMessage.Collection;
import dev.rankwire.pmi.protocol.PmixMessage.Committed;
import dev.rankwire.pmi.protocol.PmixMessage.DirectModex;
import dev.rankwire.pmi.protocol.PmixMessage.Fence;
import dev.rankwire.pmi.protocol.PmixMessage.Finalize;
import dev.rankwire.pmi.protocol.PmixMessage.Initialize;
import dev.rankwire.pmi.protocol.PmixMessage.LocalRank;
import dev.rankwire.pmi.protocol.PmixMessage.Lookup;
import dev.rankwire.pmi.protocol.PmixMessage.Namespace;
import dev.rankwire.pmi.protocol.PmixMessage.Operation;
import dev.rankwire.pmi.protocol.PmixMessage.Proc;
import dev.rankwire.pmi.protocol.PmixMessage.Publish;
import dev.rankwire.pmi.protocol.PmixMessage.Registered;
import dev.rankwire.pmi.protocol.PmixMessage.Reply;
import dev.rankwire.pmi.protocol.PmixMessage.Request;
import dev.rankwire.pmi.protocol.PmixMessage.Spawn;
import dev.rankwire.pmi.protocol.PmixMessage.Status;
import dev.rankwire.pmi.protocol.PmixMessage.Unpublish;
import dev.rankwire.pmi.protocol.SpawnRequest.Program;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a {@link PmixMessage}: a tag and then the fields. A number takes four bytes, and a
 * text or list starts with its length. Both ends are of one distribution, so there are no versions.
 */
public final class PmixCodec {
  /** The longest text or list. No data can be longer than the key space is large. */
  public static final int MAX_LENGTH = (int) KeySpace.MAX_BYTES;

  private PmixCodec() {}

  /** Tests each type in turn, since linking a switch on types would delay the server's start. */
  public static byte[] encode(PmixMessage message) {
    Output out = new Output();
    if (message instanceof Namespace m) {
      out.put(1).put(m.group()).put(m.universe()).put(m.pods().size());
      m.pods().forEach(out::put);
      out.put(m.here().size());
      m.here().forEach(r -> out.put(r.rank()).put(r.program()).put(r.nodeRank()).put(r.cpus()));
    } else if (message instanceof Registered m) {
      out.put(2).put(m.port());
    } else if (message instanceof Committed m) {
      out.put(3).put(m.proc()).put(m.data());
    } else if (message instanceof Aborted m) {
      out.put(4).put(m.proc()).put(m.status());
    } else if (message instanceof Request m) {
      encode(m.operation(), out.put(5).put(m.id()));
    } else if (message instanceof Reply m) {
      out.put(6).put(m.id()).put(m.status().name()).put(Long.toString(m.number())).put(m.data());
    }
    return out.bytes.toByteArray();
  }

  /** Returns null at a clean end, and throws {@link ProtocolException} on bad bytes. */
  public static @Nullable PmixMessage read(ByteSource source) {
    int first = source.next();
    if (first < 0) {
      return null;
    }
    Input in = new Input(source);
    try {
      return switch (in.number(first)) {
        case 1 -> new Namespace(in.number(), in.number(), in.list(in::number), in.list(in::rank));
        case 2 -> new Registered(in.number());
        case 3 -> new Committed(in.proc(), in.text());
        case 4 -> new Aborted(in.proc(), in.number());
        case 5 -> new Request(in.number(), operation(in));
        case 6 ->
            new Reply(in.number(), Status.valueOf(in.text()), Long.parseLong(in.text()), in.text());
        default -> throw new ProtocolException("a message has an unknown tag");
      };
    } catch (IllegalArgumentException e) {
      throw new ProtocolException("a message has a bad field");
    }
  }

  private static void encode(Operation operation, Output out) {
    if (operation instanceof Initialize m) {
      out.put(1).put(m.proc());
    } else if (operation instanceof Finalize m) {
      out.put(2).put(m.proc());
    } else if (operation instanceof Fence m) {
      out.put(3).put(m.name()).put(m.procs().size());
      m.procs().forEach(out::put);
      out.put(m.collection().name()).put(m.data());
    } else if (operation instanceof DirectModex m) {
      out.put(4).put(m.proc()).put(m.timeoutSeconds());
    } else if (operation instanceof Publish m) {
      out.put(5).put(m.name()).put(m.data()).put(m.untilRead() ? 1 : 0);
    } else if (operation instanceof Lookup m) {
      out.put(6).put(m.name()).put(m.waits() ? 1 : 0).put(m.timeoutSeconds());
    } else if (operation instanceof Unpublish m) {
      out.put(7).put(m.name());
    } else if (operation instanceof Spawn m) {
      out.put(8).put(m.parent()).put(m.programs().size());
      for (Program program : m.programs()) {
        out.put(program.words().size());
        program.words().forEach(out::put);
        out.put(program.ranks()).put(program.hints().size());
        program.hints().forEach((key, value) -> out.put(key).put(value));
      }
    }
  }

  private static Operation operation(Input in) {
    return switch (in.number()) {
      case 1 -> new Initialize(in.proc());
      case 2 -> new Finalize(in.proc());
      case 3 -> new Fence(in.text(), in.list(in::proc), Collection.valueOf(in.text()), in.text());
      case 4 -> new DirectModex(in.proc(), in.number());
      case 5 -> new Publish(in.text(), in.text(), in.number() != 0);
      case 6 -> new Lookup(in.text(), in.number() != 0, in.number());
      case 7 -> new Unpublish(in.text());
      case 8 -> new Spawn(in.proc(), in.list(in::program));
      default -> throw new ProtocolException("a request has an unknown tag");
    };
  }

  private static final class Output {
    final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    Output put(int number) {
      for (int shift = Integer.SIZE - Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
        bytes.write(number >> shift);
      }
      return this;
    }

    Output put(String text) {
      put(text.length()).bytes.writeBytes(text.getBytes(ISO_8859_1));
      return this;
    }

    Output put(Proc proc) {
      return put(proc.group()).put(proc.rank());
    }
  }

  private record Input(ByteSource source) {
    int number() {
      return number(next());
    }

    int number(int firstByte) {
      return firstByte << 24 | next() << 16 | next() << 8 | next();
    }

    String text() {
      byte[] bytes = new byte[length()];
      for (int i = 0; i < bytes.length; i++) {
        bytes[i] = (byte) next();
      }
      return new String(bytes, ISO_8859_1);
    }

    <T> List<T> list(Supplier<T> element) {
      List<T> list = new ArrayList<>();
      for (int left = length(); left > 0; left--) {
        list.add(element.get());
      }
      return list;
    }

    Proc proc() {
      return new Proc(number(), number());
    }

    LocalRank rank() {
      return new LocalRank(number(), number(), number(), text());
    }

    Program program() {
      List<String> words = list(this::text);
      int ranks = number();
      Map<String, String> hints = new LinkedHashMap<>();
      for (int left = length(); left > 0; left--) {
        hints.put(text(), text());
      }
      return new Program(words, ranks, hints);
    }

    private int length() {
      int length = number();
      if (length < 0 || length > MAX_LENGTH) {
        throw new ProtocolException("a field is longer than " + (MAX_LENGTH >> 20) + " MiB");
      }
      return length;
    }

    private int next() {
      int next = source.next();
      if (next < 0) {
        throw new ProtocolException("the connection ended inside a message");
      }
      return next;
    }
  }
}
