package dev.rankwire.runtime.io;

/** Where in the view an access starts. */
public interface FilePosition {
  /** Returns the offset for so many etypes, and moves the pointer past them if there is one. */
  long take(long etypes);
}
