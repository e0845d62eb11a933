package dev.rankwire.agent.stack;

import java.nio.ByteBuffer;

/** Decodes the table that maps a Python function's instructions to its lines. */
final class PythonLineTable {
  private PythonLineTable() {}

  /** How many lines after the function's first the instruction at this offset in bytes is. */
  static int linesTo(int minor, ByteBuffer table, long offset) {
    return minor >= 11 ? inLocations(table, offset) : inPairs(table, offset, minor == 10);
  }

  /** Pairs of steps in bytes and lines. From 3.10 a line's step comes before its bytes. */
  private static int inPairs(ByteBuffer table, long offset, boolean lineFirst) {
    int lines = 0;
    long end = 0;
    while (table.hasRemaining()) {
      end += table.get() & 0xff;
      byte step = table.get();
      if (lineFirst ? step != Byte.MIN_VALUE : end <= offset) {
        lines += step;
      }
      if (end > offset) {
        break;
      }
    }
    return lines;
  }

  /** An entry's first byte has the top bit, a form, and its count of instructions less one. */
  private static int inLocations(ByteBuffer table, long offset) {
    int lines = 0;
    long end = 0;
    while (table.hasRemaining() && end <= offset) {
      byte first = table.get();
      if (first < 0) {
        end += 2L * ((first & 7) + 1);
        int form = (first >> 3) & 15;
        lines +=
            switch (form) {
              case 11, 12 -> form - 10;
              case 13, 14 -> signedVarint(table);
              default -> 0;
            };
      }
    }
    return lines;
  }

  private static int signedVarint(ByteBuffer table) {
    int value = 0;
    int chunk;
    int shift = 0;
    do {
      chunk = table.get();
      value |= (chunk & 63) << shift;
      shift += 6;
    } while ((chunk & 64) != 0);
    return (value & 1) == 0 ? value >> 1 : -(value >> 1);
  }
}
