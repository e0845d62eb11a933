package dev.rankwire.runtime.reduction;

import dev.rankwire.runtime.datatype.BasicType;
import dev.rankwire.runtime.memory.Element;

/**
 * What a predefined operation works on, as it lies in a packed stream. A pair is its value and then
 * its index, with no padding. A number of 16 bytes is two longs, the low one first.
 */
public enum Operand {
  BYTE(Family.INTEGER, Element.BYTE, 1),
  BOOLEAN(Family.LOGICAL, Element.BOOLEAN, 1),
  CHAR(Family.INTEGER, Element.CHAR, 2),
  SHORT(Family.INTEGER, Element.SHORT, 2),
  INT(Family.INTEGER, Element.INT, 4),
  LONG(Family.INTEGER, Element.LONG, 8),
  FLOAT(Family.REAL, Element.FLOAT, 4),
  DOUBLE(Family.REAL, Element.DOUBLE, 8),
  FLOAT_COMPLEX(Family.COMPLEX, Element.FLOAT, 8),
  DOUBLE_COMPLEX(Family.COMPLEX, Element.DOUBLE, 16),
  FLOAT128(Family.REAL, Element.LONG, 16),
  INT2(Family.PAIR, Element.BYTE, 8),
  SHORT_INT(Family.PAIR, Element.BYTE, 6),
  LONG_INT(Family.PAIR, Element.BYTE, 12),
  FLOAT_INT(Family.PAIR, Element.BYTE, 8),
  DOUBLE_INT(Family.PAIR, Element.BYTE, 12),
  UNSIGNED_BYTE(Family.INTEGER, Element.BYTE, 1),
  UNSIGNED_SHORT(Family.INTEGER, Element.SHORT, 2),
  UNSIGNED_INT(Family.INTEGER, Element.INT, 4),
  UNSIGNED_LONG(Family.INTEGER, Element.LONG, 8),
  INT128(Family.INTEGER, Element.LONG, 16),
  LOGICAL(Family.LOGICAL, Element.INT, 4),
  FLOAT16(Family.REAL, Element.SHORT, 2),
  FLOAT80(Family.REAL, Element.LONG, 16),
  FLOAT16_COMPLEX(Family.COMPLEX, Element.SHORT, 4),
  FLOAT80_COMPLEX(Family.COMPLEX, Element.LONG, 32),
  FLOAT128_COMPLEX(Family.COMPLEX, Element.LONG, 32),
  FLOAT80_INT(Family.PAIR, Element.BYTE, 20),
  FLOAT128_INT(Family.PAIR, Element.BYTE, 20),
  FLOAT2(Family.PAIR, Element.BYTE, 8),
  DOUBLE2(Family.PAIR, Element.BYTE, 16);

  /** The standard's groups of types, which decide the operations that fit. */
  enum Family {
    INTEGER,
    LOGICAL,
    REAL,
    COMPLEX,
    PAIR
  }

  private final Family family;
  private final Element element;
  private final int bytes;

  Operand(Family family, Element element, int bytes) {
    this.family = family;
    this.element = element;
    this.bytes = bytes;
  }

  public int bytes() {
    return bytes;
  }

  public static Operand of(BasicType basic) {
    return switch (basic) {
      case C_LONG -> LONG;
      case C_UNSIGNED_LONG -> UNSIGNED_LONG;
      case C_LONG_INT -> LONG_INT;
      case WCHAR -> INT;
      default -> valueOf(basic.name());
    };
  }

  /** The signed integer of the same size, which differs only in MAX and MIN; or else itself. */
  public Operand signed() {
    return switch (this) {
      case UNSIGNED_BYTE -> BYTE;
      case UNSIGNED_SHORT -> SHORT;
      case UNSIGNED_INT -> INT;
      case UNSIGNED_LONG -> LONG;
      default -> this;
    };
  }

  /** Whether it is an integer or a logical value of at most eight bytes. */
  public boolean isWord() {
    return (family == Family.INTEGER || family == Family.LOGICAL) && bytes <= Long.BYTES;
  }

  boolean isUnsigned() {
    return this == CHAR || signed() != this;
  }

  Family family() {
    return family;
  }

  /** The kind of array that its loops run over. */
  Element element() {
    return element;
  }
}
