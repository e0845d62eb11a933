package dev.rankwire.runtime.io;

/** What a seek counts from. */
public enum Origin {
  START,
  CURRENT,
  END
}
