package dev.rankwire.runtime.io;

import dev.rankwire.os.Descriptors;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;

/** The {@code MPI.MODE_} bits that a file was opened with. */
public record AccessMode(int bits) {
  private static final int CREATE = 1;
  private static final int READ_ONLY = 2;
  private static final int WRITE_ONLY = 4;
  private static final int READ_WRITE = 8;
  private static final int DELETE_ON_CLOSE = 16;
  private static final int EXCLUSIVE = 64;
  private static final int APPEND = 128;
  private static final int SEQUENTIAL = 256;
  private static final int ALL = 511;

  void check() {
    String fault = null;
    if ((bits & ~ALL) != 0) {
      fault = "has bits that are no file mode";
    } else if (Integer.bitCount(bits & (READ_ONLY | WRITE_ONLY | READ_WRITE)) != 1) {
      fault = "needs exactly one of MODE_RDONLY, MODE_WRONLY and MODE_RDWR";
    } else if (has(READ_ONLY) && has(CREATE | EXCLUSIVE)) {
      fault = "joins MODE_RDONLY with MODE_CREATE or MODE_EXCL";
    } else if (has(READ_WRITE) && has(SEQUENTIAL)) {
      fault = "joins MODE_RDWR with MODE_SEQUENTIAL";
    }
    if (fault != null) {
      throw new MpiFailure(ErrorClass.AMODE, "the access mode " + bits + " " + fault);
    }
  }

  /** The flags for open(2). Only the first rank creates the file. */
  int flags(boolean first) {
    int flags =
        has(READ_ONLY)
            ? Descriptors.O_RDONLY
            : has(WRITE_ONLY) ? Descriptors.O_WRONLY : Descriptors.O_RDWR;
    if (first && has(CREATE)) {
      flags |= Descriptors.O_CREAT | (has(EXCLUSIVE) ? Descriptors.O_EXCL : 0);
    }
    return flags;
  }

  void checkAllows(boolean writing) {
    if (writing && has(READ_ONLY)) {
      throw new MpiFailure(ErrorClass.READ_ONLY, "the file was opened with MODE_RDONLY");
    } else if (!writing && has(WRITE_ONLY)) {
      throw new MpiFailure(ErrorClass.ACCESS, "the file was opened with MODE_WRONLY");
    }
  }

  void checkSeekable() {
    if (isSequential()) {
      throw new MpiFailure(
          ErrorClass.UNSUPPORTED_OPERATION,
          "a file opened with MODE_SEQUENTIAL can only be read or written at the shared pointer");
    }
  }

  boolean isWritable() {
    return !has(READ_ONLY);
  }

  boolean appends() {
    return has(APPEND);
  }

  boolean deletesOnClose() {
    return has(DELETE_ON_CLOSE);
  }

  public boolean isSequential() {
    return has(SEQUENTIAL);
  }

  private boolean has(int any) {
    return (bits & any) != 0;
  }
}
