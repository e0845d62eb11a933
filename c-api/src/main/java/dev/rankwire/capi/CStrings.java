package dev.rankwire.capi;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Strings and arrays of them, where a call has more to do than to read or write one. */
final class CStrings {
  /** No system starts a program with more. */
  private static final int MAX_WORDS = 1 << 20;

  private CStrings() {}

  static int length(String text) {
    return text.getBytes(StandardCharsets.UTF_8).length;
  }

  static @Nullable String orNull(long address) {
    return address == 0 ? null : CMemory.getString(address);
  }

  /** Writes what fits, which may be nothing, and returns the capacity that all of it needs. */
  static int putIfRoom(long address, String text, int capacity) {
    if (capacity > 0) {
      CMemory.putString(address, text, capacity);
    }
    return length(text) + 1;
  }

  /** The strings of an array that ends with NULL, or that is NULL itself. */
  static String[] words(long array) {
    List<String> words = new ArrayList<>();
    for (long at = array; at != 0 && CMemory.getLong(at) != 0; at += Long.BYTES) {
      if (words.size() == MAX_WORDS) {
        throw new MpiFailure(ErrorClass.ARG, "an array of arguments must end with NULL");
      }
      words.add(CMemory.getString(CMemory.getLong(at)));
    }
    return words.toArray(new String[0]);
  }
}
