package dev.rankwire.agent.files;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.Objects;

/**
 * A transfer has failed in a way that a new connection would not mend. Its message is for the user.
 * Any other {@link IOException} of a transfer is a broken connection.
 */
public final class TransferException extends IOException {
  private static final long serialVersionUID = 1L;

  public TransferException(String message) {
    super(message);
  }

  /** As in {@code cannot write out/a.csv: No space left on device}. */
  public static TransferException cannot(String verb, Object file, Exception cause) {
    return new TransferException("cannot " + verb + " " + file + ": " + reasonOf(cause));
  }

  /** Why a file could not be used. For the commonest reasons the JDK's message is only its name. */
  public static String reasonOf(Exception failure) {
    return switch (failure) {
      case AccessDeniedException _ -> "permission denied";
      case NoSuchFileException _ -> "no such file";
      case FileAlreadyExistsException _, NotDirectoryException _ -> "a file is in the way";
      case FileSystemLoopException _ -> "a symbolic link leads back to a folder above it";
      case FileSystemException other when other.getReason() != null -> other.getReason();
      default -> Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    };
  }
}
