package dev.rankwire.runtime.error;

import java.util.HashMap;
import java.util.Map;

/** The predefined error classes, and the classes and codes that the program added. */
public final class ErrorCodes {
  /** Leaves room for more predefined classes, without renumbering those of programs. */
  public static final int LAST_PREDEFINED = 255;

  private record Added(int errorClass, String text) {}

  private static final ErrorClass[] PREDEFINED = ErrorClass.values();
  private final Map<Integer, Added> added = new HashMap<>();

  /** A removed code is not given out again. */
  private int lastUsed = LAST_PREDEFINED;

  public synchronized int lastUsed() {
    return lastUsed;
  }

  public synchronized boolean exists(int code) {
    return (code >= 0 && code < PREDEFINED.length)
        || code == LAST_PREDEFINED
        || added.containsKey(code);
  }

  public synchronized int addClass() {
    lastUsed++;
    added.put(lastUsed, new Added(lastUsed, ""));
    return lastUsed;
  }

  public synchronized int addCode(int errorClass) {
    if (classOf(errorClass) != errorClass) {
      throw new MpiFailure(ErrorClass.ARG, errorClass + " is an error code, not a class");
    }
    added.put(++lastUsed, new Added(errorClass, ""));
    return lastUsed;
  }

  public synchronized void describe(int code, String text) {
    added.put(code, new Added(addedAs(code).errorClass(), text));
  }

  public synchronized void removeText(int code) {
    if (addedAs(code).text().isEmpty()) {
      throw new MpiFailure(ErrorClass.ARG, "error " + code + " has no text");
    }
    describe(code, "");
  }

  /** Removes a class that has no codes, or else a code. Neither may have a text. */
  public synchronized void remove(int code, boolean isClass) {
    Added entry = addedAs(code);
    if (isClass != (entry.errorClass() == code)) {
      throw new MpiFailure(
          ErrorClass.ARG,
          code + (isClass ? " is an error code, not a class" : " is an error class, not a code"));
    } else if (!entry.text().isEmpty()) {
      throw new MpiFailure(ErrorClass.ARG, "remove the text of error " + code + " first");
    } else if (added.values().stream().filter(other -> other.errorClass() == code).count() > 1) {
      throw new MpiFailure(ErrorClass.ARG, "remove the codes of error class " + code + " first");
    }
    added.remove(code);
  }

  public synchronized int classOf(int code) {
    if (!exists(code)) {
      throw new MpiFailure(ErrorClass.ARG, code + " is not an error code");
    }
    return code <= LAST_PREDEFINED ? code : addedAs(code).errorClass();
  }

  public synchronized String textOf(int code) {
    if (classOf(code) == LAST_PREDEFINED) {
      return "MPI_ERR_LASTCODE: the last predefined error code";
    } else if (code > LAST_PREDEFINED) {
      return addedAs(code).text();
    }
    return PREDEFINED[code].label() + ": " + PREDEFINED[code].meaning();
  }

  private Added addedAs(int code) {
    Added entry = added.get(code);
    if (entry == null) {
      throw new MpiFailure(
          ErrorClass.ARG,
          code + (exists(code) ? " is predefined, and fixed" : " is not an error code"));
    }
    return entry;
  }
}
