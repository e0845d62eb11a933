package dev.rankwire.runtime.datatype;

import dev.rankwire.runtime.memory.Element;
import java.util.List;

/**
 * The kinds of value that predefined datatypes describe. Datatypes of different languages share a
 * kind if they are stored, converted and combined alike.
 */
public enum BasicType {
  BYTE(Element.BYTE, 1, 1),
  BOOLEAN(Element.BOOLEAN, 1, 1),
  CHAR(Element.CHAR, 2, 2),
  SHORT(Element.SHORT, 2, 2),
  INT(Element.INT, 4, 4),
  LONG(Element.LONG, 8, 8),
  INT128(Element.LONG, 16, 16),
  UNSIGNED_BYTE(Element.BYTE, 1, 1),
  UNSIGNED_SHORT(Element.SHORT, 2, 2),
  UNSIGNED_INT(Element.INT, 4, 4),
  UNSIGNED_LONG(Element.LONG, 8, 8),

  // These three have half their size in external32.
  C_LONG(Element.LONG, 8, 8),
  C_UNSIGNED_LONG(Element.LONG, 8, 8),
  WCHAR(Element.INT, 4, 4),

  /** Fortran's default kind: 0 or 1 in four bytes. */
  LOGICAL(Element.INT, 4, 4),
  FLOAT16(Element.SHORT, 2, 2),
  FLOAT(Element.FLOAT, 4, 4),
  DOUBLE(Element.DOUBLE, 8, 8),

  /** See {@link Float80}. */
  FLOAT80(Element.LONG, 16, 16),
  FLOAT128(Element.LONG, 16, 16),
  FLOAT16_COMPLEX(Element.SHORT, 4, 2),
  FLOAT_COMPLEX(Element.FLOAT, 8, 4),
  DOUBLE_COMPLEX(Element.DOUBLE, 16, 8),
  FLOAT80_COMPLEX(Element.LONG, 32, 16),
  FLOAT128_COMPLEX(Element.LONG, 32, 16),
  INT2(INT, INT),
  SHORT_INT(SHORT, INT),
  LONG_INT(LONG, INT),
  C_LONG_INT(C_LONG, INT),
  FLOAT_INT(FLOAT, INT),
  DOUBLE_INT(DOUBLE, INT),
  FLOAT80_INT(FLOAT80, INT),
  FLOAT128_INT(FLOAT128, INT),
  FLOAT2(FLOAT, FLOAT),
  DOUBLE2(DOUBLE, DOUBLE);

  private final Element element;
  private final int bytes;
  private final int width;

  @SuppressWarnings("ImmutableEnumChecker") // From List.of.
  private final List<BasicType> halves;

  BasicType(Element element, int bytes, int width) {
    this.element = element;
    this.bytes = bytes;
    this.width = width;
    halves = List.of();
  }

  BasicType(BasicType value, BasicType index) {
    element = Element.BYTE;
    bytes = value.bytes + index.bytes;
    width = value.width;
    halves = List.of(value, index);
  }

  /** The value and the index of a pair. It is empty for any other kind. */
  public List<BasicType> halves() {
    return halves;
  }

  /** The kind of array that holds it, which is bytes for a pair. */
  public Element element() {
    return element;
  }

  /** Its packed size. */
  public int bytes() {
    return bytes;
  }

  /** The size and alignment of one number: a complex value has two. */
  int width() {
    return width;
  }
}
