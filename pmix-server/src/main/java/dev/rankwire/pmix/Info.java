package dev.rankwire.pmix;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A {@code pmix_info_t}: a key, flags that the server has no use for, and a value. */
record Info(String key, Value value) {
  static final int KEY_BYTES = 512;
  static final int VALUE = KEY_BYTES + 8;
  static final int BYTES = VALUE + Value.BYTES;

  static Info of(String key, String text) {
    return new Info(key, Value.of(Pmix.STRING, text));
  }

  static Info of(String key, int type, long number) {
    return new Info(key, Value.of(type, number));
  }

  static long arrayOf(List<Info> infos, Allocations memory) {
    long array = memory.allocate((long) infos.size() * BYTES);
    long next = array;
    for (Info info : infos) {
      memory.write(next, info.key());
      info.value().writeTo(next + VALUE, memory);
      next += BYTES;
    }
    return array;
  }

  /** The values of an array, by their keys. */
  static Map<String, Value> allAt(Library library, long array, long count) {
    Map<String, Value> values = new LinkedHashMap<>();
    for (long info = array; info < array + count * BYTES; info += BYTES) {
      values.put(library.textAt(info), Value.at(library, info + VALUE));
    }
    return values;
  }

  static boolean isSet(Map<String, Value> directives, String key) {
    Value value = directives.get(key);
    return value != null && value.isTrue();
  }

  /** {@code PMIX_TIMEOUT} in seconds, where 0 is none. */
  static int timeoutOf(Map<String, Value> directives) {
    Value value = directives.get("pmix.timeout");
    return value == null ? 0 : Math.max(0, (int) value.number());
  }
}
