package dev.rankwire.capi;

import static dev.rankwire.capi.Abi.MPI_FILE_NULL;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.Objects;
import java.util.regex.Pattern;
import mpi.File;

/** Handles of files. {@code MPI_File} is a pointer in C, which here holds an {@code int}. */
final class Files {
  static final Handles<File> HANDLES = new Handles<>("file", ErrorClass.FILE, (int) MPI_FILE_NULL);

  /** With these, programs for MPICH name a file system's driver. One serves them all here. */
  private static final Pattern DRIVER = Pattern.compile("^(?i:ufs|nfs|xfs|lustre|gpfs|panfs):");

  private Files() {}

  static File get(long handle) {
    return HANDLES.get((int) handle);
  }

  /** The file whose handler gets an error. */
  static File owner(long handle) {
    return Objects.requireNonNullElse(HANDLES.find((int) handle), File.NULL);
  }

  static String path(String filename) {
    // Decoding has replaced some bytes, so this would name another file.
    if (filename.indexOf('\uFFFD') >= 0) {
      throw new MpiFailure(
          ErrorClass.BAD_FILE, "the name '" + filename + "' is not in UTF-8; rename the file");
    }
    return DRIVER.matcher(filename).replaceFirst("");
  }
}
