package dev.rankwire.pmix;

import jnr.ffi.Pointer;

/**
 * A {@code pmix_value_t}, of the types that the server has a use for.
 *
 * @param number the bits of a number or a pointer
 * @param bytes those of a string or a byte object
 */
record Value(int type, long number, String bytes) {
  static final int BYTES = 32;
  static final Value TRUE = of(Pmix.BOOL, 1);

  /** Where the union starts. All of Rankwire's architectures are little-endian. */
  private static final int DATA = 8;

  private static final int DATA_ARRAY_BYTES = 24;

  static Value of(int type, long number) {
    return new Value(type, number, "");
  }

  static Value of(int type, String bytes) {
    return new Value(type, 0, bytes);
  }

  /** A {@code pmix_data_array_t} of so many elements, which are at that address. */
  static Value ofArray(int elementType, long elements, long count, Allocations memory) {
    Pointer array = memory.library().at(memory.allocate(DATA_ARRAY_BYTES));
    array.putShort(0, (short) elementType);
    array.putLongLong(8, count);
    array.putLongLong(16, elements);
    return of(Pmix.DATA_ARRAY, array.address());
  }

  /** Does not follow the pointer of any type but a string and a byte object. */
  static Value at(Library library, long address) {
    Pointer value = library.at(address);
    int type = value.getShort(0);
    long word = value.getLongLong(DATA);
    return switch (type) {
      case Pmix.STRING -> of(type, library.textAt(word));
      case Pmix.BYTE_OBJECT -> of(type, library.bytesAt(word, value.getLongLong(DATA + 8)));
      default -> of(type, word);
    };
  }

  /** Whether it means the same in another process. */
  boolean isPortable() {
    return type == Pmix.BYTE_OBJECT || (type >= Pmix.BOOL && type <= Pmix.DOUBLE);
  }

  /** As {@code PMIX_INFO_TRUE}: a directive that has no value is set. */
  boolean isTrue() {
    return type == Pmix.UNDEF || (type == Pmix.BOOL ? (byte) number != 0 : (int) number != 0);
  }

  void writeTo(long address, Allocations memory) {
    Pointer value = memory.library().at(address);
    value.putShort(0, (short) type);
    if (type == Pmix.STRING || type == Pmix.BYTE_OBJECT) {
      value.putLongLong(DATA, memory.copyOf(bytes));
      value.putLongLong(DATA + 8, bytes.length());
    } else {
      value.putLongLong(DATA, number);
    }
  }

  /** The address of the bytes of the string or byte object at this address. */
  static long contentAt(Library library, long address) {
    return library.at(address).getLongLong(DATA);
  }
}
