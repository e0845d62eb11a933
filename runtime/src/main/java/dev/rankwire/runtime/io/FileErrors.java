package dev.rankwire.runtime.io;

import dev.rankwire.os.Errno;
import dev.rankwire.runtime.bootstrap.OpenFileLimit;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;

/** Gives the errno of a call on a file its MPI error class and its message. */
final class FileErrors {
  private FileErrors() {}

  /** Returns the result of a call, unless that is minus errno. */
  static long check(long result, String verb, String path) {
    if (result < 0) {
      throw failure((int) -result, verb, path);
    }
    return result;
  }

  static MpiFailure failure(int errno, String verb, String path) {
    ErrorClass kind =
        switch (errno) {
          case Errno.ENOENT, Errno.ESTALE -> ErrorClass.NO_SUCH_FILE;
          case Errno.EPERM, Errno.EACCES -> ErrorClass.ACCESS;
          case Errno.EEXIST -> ErrorClass.FILE_EXISTS;
          case Errno.ENOSPC -> ErrorClass.NO_SPACE;
          case Errno.EDQUOT -> ErrorClass.QUOTA;
          case Errno.EROFS -> ErrorClass.READ_ONLY;
          case Errno.EBUSY, Errno.ETXTBSY -> ErrorClass.FILE_IN_USE;
          case Errno.ENOTDIR, Errno.EISDIR, Errno.ENAMETOOLONG, Errno.ELOOP -> ErrorClass.BAD_FILE;
          case Errno.ENOMEM -> ErrorClass.NO_MEM;
          default -> ErrorClass.IO;
        };
    String advice = errno == Errno.EMFILE ? ". " + OpenFileLimit.advice() : "";
    return new MpiFailure(
        kind, "cannot " + verb + " '" + path + "': " + Errno.describe(errno) + advice);
  }
}
