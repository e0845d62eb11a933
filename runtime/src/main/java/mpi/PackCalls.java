package mpi;

import dev.rankwire.runtime.datatype.Packing;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;

/** Checks the arguments of pack and unpack. Each returns the position after the items. */
final class PackCalls {
  private PackCalls() {}

  static long pack(Object inbuf, long count, Datatype type, Object outbuf, long position) {
    return pack(Packing.NATIVE, inbuf, count, type, outbuf, position);
  }

  static long unpack(Object inbuf, long position, Object outbuf, long count, Datatype type) {
    return unpack(Packing.NATIVE, inbuf, position, outbuf, count, type);
  }

  static long pack(
      Packing format, Object inbuf, long count, Datatype type, Object outbuf, long position) {
    Region items = Buffers.source(new Region(), inbuf, count, type);
    Region packed = packed(outbuf, position, format.sizeOf(count, Datatype.mapOf(type)));
    format.pack(items, Datatype.mapOf(type), Buffers.writable(packed));
    return position + packed.size();
  }

  static long unpack(
      Packing format, Object inbuf, long position, Object outbuf, long count, Datatype type) {
    Region items = Buffers.target(new Region(), outbuf, count, type);
    Region packed = packed(inbuf, position, format.sizeOf(count, Datatype.mapOf(type)));
    format.unpack(packed, items, Datatype.mapOf(type));
    return position + packed.size();
  }

  private static Region packed(Object buffer, long position, long bytes) {
    Region whole = Buffers.whole(new Region(), buffer, Datatype.mapOf(MPI.PACKED));
    if (position < 0 || position > whole.size()) {
      throw new MpiFailure(
          ErrorClass.ARG,
          "position " + position + " is outside a buffer of " + whole.size() + " bytes");
    }
    if (bytes > whole.size() - position) {
      throw new MpiFailure(
          ErrorClass.TRUNCATE,
          "the items take %d bytes, but the packed buffer has %d after position %d"
              .formatted(bytes, whole.size() - position, position));
    }
    return whole.slice(position, bytes);
  }

  static Packing external(String representation) {
    if (!"external32".equals(representation)) {
      throw new MpiFailure(
          ErrorClass.UNSUPPORTED_DATAREP,
          "the representation is '" + representation + "'; only 'external32' can be packed");
    }
    return Packing.EXTERNAL32;
  }
}
