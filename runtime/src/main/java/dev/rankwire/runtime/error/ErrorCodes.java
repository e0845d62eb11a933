package dev.rankwire.runtime.error;

import java.util.ArrayList;
import java.util.List;

/** The predefined error classes, and the classes and codes that the program added. */
public final class ErrorCodes {
  /** Leaves room for more predefined classes, without renumbering those of programs. */
  public static final int LAST_PREDEFINED = 255;

  private record Added(int errorClass, String text) {}

  private static final ErrorClass[] PREDEFINED = ErrorClass.values();
  private final List<Added> added = new ArrayList<>();

  public synchronized int lastUsed() {
    return LAST_PREDEFINED + added.size();
  }

  public synchronized boolean exists(int code) {
    return (code >= 0 && code < PREDEFINED.length)
        || (code >= LAST_PREDEFINED && code <= lastUsed());
  }

  public synchronized int addClass() {
    added.add(new Added(lastUsed() + 1, ""));
    return lastUsed();
  }

  public synchronized int addCode(int errorClass) {
    if (classOf(errorClass) != errorClass) {
      throw new MpiFailure(ErrorClass.ARG, errorClass + " is an error code, not a class");
    }
    added.add(new Added(errorClass, ""));
    return lastUsed();
  }

  public synchronized void describe(int code, String text) {
    int errorClass = classOf(code);
    if (code <= LAST_PREDEFINED) {
      throw new MpiFailure(ErrorClass.ARG, "the text of predefined error " + code + " is fixed");
    }
    added.set(code - LAST_PREDEFINED - 1, new Added(errorClass, text));
  }

  public synchronized int classOf(int code) {
    if (!exists(code)) {
      throw new MpiFailure(ErrorClass.ARG, code + " is not an error code");
    }
    return code <= LAST_PREDEFINED ? code : added.get(code - LAST_PREDEFINED - 1).errorClass();
  }

  public synchronized String textOf(int code) {
    if (classOf(code) == LAST_PREDEFINED) {
      return "MPI_ERR_LASTCODE: the last predefined error code";
    } else if (code > LAST_PREDEFINED) {
      return added.get(code - LAST_PREDEFINED - 1).text();
    }
    return PREDEFINED[code].label() + ": " + PREDEFINED[code].meaning();
  }
}
