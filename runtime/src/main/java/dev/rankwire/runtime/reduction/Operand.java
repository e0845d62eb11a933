package dev.rankwire.runtime.reduction;

import dev.rankwire.runtime.memory.Element;

/**
 * What a predefined operation works on, as it lies in a packed stream. A pair is its value and then
 * an int, with no padding. A binary128 number is two longs, the low one first.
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
  DOUBLE_INT(Family.PAIR, Element.BYTE, 12);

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

  Family family() {
    return family;
  }

  /** The kind of array that its loops run over. */
  Element element() {
    return element;
  }
}
