package mpi;

import dev.rankwire.runtime.datatype.Packing;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;

/** Checks the arguments of pack and unpack. Each returns the position after the items. */
final class PackCalls {

  private PackCalls() {}

  static long pack(Object inbuf, long count, Datatype type, Object outbuf, long position) {
    Region items = Buffers.source(new Region(), inbuf, count, type);
    Packing.NATIVE.pack(
        items, Datatype.mapOf(type), Buffers.writable(packed(outbuf, position, items)));
    return position + items.size();
  }

  static long unpack(Object inbuf, long position, Object outbuf, long count, Datatype type) {
    Region items = Buffers.target(new Region(), outbuf, count, type);
    Packing.NATIVE.unpack(packed(inbuf, position, items), items, Datatype.mapOf(type));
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
    Packing.EXTERNAL32.pack(
        items, Datatype.mapOf(type), Buffers.writable(packed(outbuf, position, items)));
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
    Packing.EXTERNAL32.unpack(packed(inbuf, position, items), items, Datatype.mapOf(type));
    return position + items.size();
  }

  private static Region packed(Object buffer, long position, Region items) {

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
