package dev.rankwire.runtime.io;

/** What a seek counts from. */
public enum Whence {
  START,
  CURRENT,
  END
}
