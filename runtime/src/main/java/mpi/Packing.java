package mpi;

import dev.rankwire.runtime.datatype.TypeMap;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.ArenaHolds;
import dev.rankwire.runtime.memory.Region;
import java.lang.foreign.Arena;
import java.nio.ByteOrder;
import java.util.List;

/** Packs items into a program's byte buffer. Each method returns the position after them. */
final class Packing {
  private static final long STAGING_BYTES = 64 * 1024;

  private Packing() {}

  static long pack(Object inbuf, long count, Datatype type, Object outbuf, long position) {
    Region items = Buffers.source(new Region(), inbuf, count, type);
    copy(items, Buffers.writable(packed(outbuf, position, items)));
    return position + items.size();
  }

  static long unpack(Object inbuf, long position, Object outbuf, long count, Datatype type) {
    Region items = Buffers.target(new Region(), outbuf, count, type);
    copy(packed(inbuf, position, items), items);
    return position + items.size();
  }

  static long externalSize(String representation, long count, Datatype type) {
    checkRepresentation(representation);
    return Datatype.mapOf(type).packedSize(count);
  }

  static long packExternal(
      String representation,
      Object inbuf,
      long count,
      Datatype type,
      Object outbuf,
      long position) {
    checkRepresentation(representation);
    Region items = Buffers.source(new Region(), inbuf, count, type);
    convert(items, Buffers.writable(packed(outbuf, position, items)), Datatype.mapOf(type));
    return position + items.size();
  }

  static long unpackExternal(
      String representation,
      Object inbuf,
      long position,
      Object outbuf,
      long count,
      Datatype type) {
    checkRepresentation(representation);
    Region items = Buffers.target(new Region(), outbuf, count, type);
    convert(packed(inbuf, position, items), items, Datatype.mapOf(type));
    return position + items.size();
  }

  private static void copy(Region from, Region to) {
    ArenaHolds.during(List.of(from, to), () -> from.copyTo(0, to, 0, from.size()));
  }

  /** Copies between native and big-endian order, which is the same work in both directions. */
  private static void convert(Region from, Region to, TypeMap map) {
    if (from.size() > 0) {
      ArenaHolds.during(List.of(from, to), () -> convertInPieces(from, to, map));
    }
  }

  private static void convertInPieces(Region from, Region to, TypeMap map) {
    long step = Math.min(from.size(), Math.ceilDiv(STAGING_BYTES, map.size()) * map.size());
    try (Arena arena = Arena.ofConfined()) {
      long staging = arena.allocate(step, Long.BYTES).address();
      for (long done = 0; done < from.size(); done += step) {
        long piece = Math.min(step, from.size() - done);
        from.read(done, staging, piece);
        if (ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN) {
          map.swap(staging, piece / map.size());
        }
        to.write(done, staging, piece);
      }
    }
  }

  private static Region packed(Object buffer, long position, Region items) {
    Buffers.inNativeOrder(items, "packing or unpacking values");
    Region whole = Buffers.whole(new Region(), buffer, Datatype.mapOf(MPI.PACKED));
    if (position < 0 || position > whole.size()) {
      throw new MpiFailure(
          ErrorClass.ARG,
          "position " + position + " is outside a buffer of " + whole.size() + " bytes");
    }
    if (items.size() > whole.size() - position) {
      throw new MpiFailure(
          ErrorClass.TRUNCATE,
          "the items take %d bytes, but the packed buffer has %d after position %d"
              .formatted(items.size(), whole.size() - position, position));
    }
    return whole.slice(position, items.size());
  }

  private static void checkRepresentation(String representation) {
    if (!"external32".equals(representation)) {
      throw new MpiFailure(
          ErrorClass.UNSUPPORTED_DATAREP,
          "the representation is '" + representation + "'; only 'external32' can be packed");
    }
  }
}
