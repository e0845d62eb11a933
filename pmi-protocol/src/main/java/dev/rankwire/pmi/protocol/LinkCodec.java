package dev.rankwire.pmi.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.pmi.protocol.LinkMessage.Abandoned;
import dev.rankwire.pmi.protocol.LinkMessage.AboutGroups;
import dev.rankwire.pmi.protocol.LinkMessage.Ack;
import dev.rankwire.pmi.protocol.LinkMessage.BarrierIn;
import dev.rankwire.pmi.protocol.LinkMessage.BarrierOut;
import dev.rankwire.pmi.protocol.LinkMessage.Call;
import dev.rankwire.pmi.protocol.LinkMessage.CallVerb;
import dev.rankwire.pmi.protocol.LinkMessage.Challenge;
import dev.rankwire.pmi.protocol.LinkMessage.Done;
import dev.rankwire.pmi.protocol.LinkMessage.End;
import dev.rankwire.pmi.protocol.LinkMessage.Failed;
import dev.rankwire.pmi.protocol.LinkMessage.Get;
import dev.rankwire.pmi.protocol.LinkMessage.Hello;
import dev.rankwire.pmi.protocol.LinkMessage.Join;
import dev.rankwire.pmi.protocol.LinkMessage.LastLines;
import dev.rankwire.pmi.protocol.LinkMessage.Left;
import dev.rankwire.pmi.protocol.LinkMessage.Lost;
import dev.rankwire.pmi.protocol.LinkMessage.Name;
import dev.rankwire.pmi.protocol.LinkMessage.NameOperation;
import dev.rankwire.pmi.protocol.LinkMessage.Ping;
import dev.rankwire.pmi.protocol.LinkMessage.Proof;
import dev.rankwire.pmi.protocol.LinkMessage.Put;
import dev.rankwire.pmi.protocol.LinkMessage.RankEnded;
import dev.rankwire.pmi.protocol.LinkMessage.RankStarted;
import dev.rankwire.pmi.protocol.LinkMessage.Refused;
import dev.rankwire.pmi.protocol.LinkMessage.Release;
import dev.rankwire.pmi.protocol.LinkMessage.Restart;
import dev.rankwire.pmi.protocol.LinkMessage.Saving;
import dev.rankwire.pmi.protocol.LinkMessage.Start;
import dev.rankwire.pmi.protocol.LinkMessage.Started;
import dev.rankwire.pmi.protocol.LinkMessage.Stop;
import dev.rankwire.pmi.protocol.LinkMessage.Stopped;
import dev.rankwire.pmi.protocol.LinkMessage.Transport;
import dev.rankwire.pmi.protocol.LinkMessage.Value;
import dev.rankwire.pmi.protocol.LinkMessage.Waiting;
import dev.rankwire.pmi.protocol.LinkMessage.Warning;
import dev.rankwire.pmi.protocol.LinkMessage.WatchesTermination;
import java.io.ByteArrayOutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * The bytes of a {@link LinkMessage}. On the wire each is preceded by its length in four bytes. It
 * starts with a tag; numbers take four bytes, big-endian; a text is its length and then UTF-8. Tags
 * are never reused, and bytes after the last known field are ignored, so fields can be added.
 */
public final class LinkCodec {
  /** The longest message that an agent may send. */
  public static final int MAX_UPWARD_BYTES = 8 * 1024;

  /** The longest that it may receive: the addresses of 100,000 pods fit. */
  public static final int MAX_DOWNWARD_BYTES = 4 * 1024 * 1024;

  private LinkCodec() {}

  public static byte[] encode(LinkMessage message) {
    return switch (message) {
      case Hello m ->
          fields(1, m.version(), m.attempt().jobUid(), m.attempt().attempt(), m.pod(), m.nonce());
      case Challenge m -> fields(2, m.version(), m.nonce());
      case Proof m -> fields(3, m.code());
      case Refused m -> fields(4, m.reason());
      case Ping _ -> fields(5);
      case Put m -> fields(6, m.key(), m.value(), m.barrier());
      case BarrierIn m -> fields(7, m.barrier());
      case BarrierOut m -> fields(8, m.barrier());
      case Get m -> fields(9, m.request(), m.key(), m.barrier());
      case Value(int request, String value) ->
          value == null ? fields(10, request) : fields(11, request, value);
      case Started _ -> fields(12);
      case Transport m -> fields(13, m.name());
      case Warning m -> fields(14, m.text());
      case Join m -> fields(15, m.address());
      case Start m -> fields(16, String.join(" ", m.addresses()));
      case Name m -> fields(17, m.request(), m.operation().name(), m.name(), m.port());
      case Left m -> fields(18, m.rank(), m.barriers());
      case Waiting m -> fields(19, m.barrier());
      case Failed m -> failureFields(20, m.failure());
      case Stop m -> failureFields(21, m.failure());
      case Done _ -> fields(22);
      case End _ -> fields(23);
      case Lost m -> failureFields(30, m.failure());
      case AboutGroups m -> GroupCodec.encode(m);
      case Call m -> fields(50, m.from(), m.to(), m.id(), m.verb().name(), m.number(), m.bytes());
      case Ack m -> fields(60, m.received());
      case Stopped m -> fields(70, m.outcome().encode());
      case Restart m -> fields(71, m.attempt(), m.pods());
      case WatchesTermination _ -> fields(72);
      case RankStarted m -> fields(90, m.pod(), m.rank());
      case RankEnded m -> fields(91, m.rank(), m.waitStatus());
      case Saving m -> fields(92, m.pod(), m.saving() ? 1 : 0);
      case Release m -> fields(93, m.to());
      case LastLines m -> fields(94, m.to(), m.text());
      case Abandoned m -> fields(95, m.to());
    };
  }

  /** Throws {@link ProtocolException}, and nothing else, on bytes that are no message. */
  public static LinkMessage decode(ByteBuffer in) {
    try {
      int tag = in.get();
      return switch (tag) {
        case 1 ->
            new Hello(in.getInt(), new AttemptId(text(in), in.getInt()), in.getInt(), text(in));
        case 2 -> new Challenge(in.getInt(), text(in));
        case 3 -> new Proof(text(in));
        case 4 -> new Refused(text(in));
        case 5 -> new Ping();
        case 6 -> new Put(text(in), text(in), in.getInt());
        case 7 -> new BarrierIn(in.getInt());
        case 8 -> new BarrierOut(in.getInt());
        case 9 -> new Get(in.getInt(), text(in), in.getInt());
        case 10 -> new Value(in.getInt(), null);
        case 11 -> new Value(in.getInt(), text(in));
        case 12 -> new Started();
        case 13 -> new Transport(text(in));
        case 14 -> new Warning(text(in));
        case 15 -> new Join(text(in));
        case 16 -> new Start(List.of(text(in).split(" ", -1)));
        case 17 -> new Name(in.getInt(), NameOperation.valueOf(text(in)), text(in), text(in));
        case 18 -> new Left(in.getInt(), in.getInt());
        case 19 -> new Waiting(in.getInt());
        case 20 -> new Failed(failure(in));
        case 21 -> new Stop(failure(in));
        case 22 -> new Done();
        case 23 -> new End();
        case 30 -> new Lost(failure(in));
        case 40, 41, 42, 43 -> GroupCodec.decode(tag, in);
        case 50 ->
            new Call(
                in.getInt(),
                in.getInt(),
                in.getInt(),
                CallVerb.valueOf(text(in)),
                in.getInt(),
                text(in));
        case 60 -> new Ack(in.getInt());
        case 70 -> new Stopped(failedOutcome(in));
        case 71 -> new Restart(in.getInt(), in.getInt());
        case 72 -> new WatchesTermination();
        case 90 -> new RankStarted(in.getInt(), in.getInt());
        case 91 -> new RankEnded(in.getInt(), in.getInt());
        case 92 -> new Saving(in.getInt(), in.getInt() != 0);
        case 93 -> new Release(in.getInt());
        case 94 -> new LastLines(in.getInt(), text(in));
        case 95 -> new Abandoned(in.getInt());
        default -> throw new ProtocolException("no message has the tag " + tag);
      };
    } catch (BufferUnderflowException | IllegalArgumentException e) {
      throw new ProtocolException("a message is cut short or has a bad field");
    }
  }

  private static byte[] failureFields(int tag, Failure f) {
    return fields(tag, f.kind().name(), f.pod(), f.rank(), f.status(), f.cause());
  }

  private static Failure failure(ByteBuffer in) {
    return new Failure(
        Failure.Kind.valueOf(text(in)), in.getInt(), in.getInt(), in.getInt(), text(in));
  }

  private static PodOutcome failedOutcome(ByteBuffer in) {
    return PodOutcome.parse(text(in))
        .filter(outcome -> outcome.failure() != null)
        .orElseThrow(IllegalArgumentException::new);
  }

  static byte[] fields(int tag, Object... numbersAndTexts) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(tag);
    for (Object field : numbersAndTexts) {
      if (field instanceof Integer number) {
        out.writeBytes(bytesOf(number));
      } else {
        byte[] text = ((String) field).getBytes(UTF_8);
        out.writeBytes(bytesOf(text.length));
        out.writeBytes(text);
      }
    }
    return out.toByteArray();
  }

  private static byte[] bytesOf(int number) {
    return ByteBuffer.allocate(Integer.BYTES).putInt(number).array();
  }

  static String text(ByteBuffer in) {
    int length = in.getInt();
    if (length < 0 || length > in.remaining()) {
      throw new BufferUnderflowException();
    }
    byte[] bytes = new byte[length];
    in.get(bytes);
    return new String(bytes, UTF_8);
  }
}
