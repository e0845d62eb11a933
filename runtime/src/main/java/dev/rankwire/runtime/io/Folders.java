package dev.rankwire.runtime.io;

import dev.rankwire.os.Errno;
import dev.rankwire.os.FileSystem;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Work on folders, whose failures have the error class of their cause. */
public final class Folders {
  private static final int OPEN_TO_ALL = 0x1ff;

  private Folders() {}

  /** Fails if it exists, or if its parent does not. */
  public static void create(Path folder) {
    FileErrors.check(mkdir(folder), "create", folder.toString());
  }

  /** Creates what is missing of an absolute path, durably. */
  public static void createAll(Path folder) {
    Path parent = folder.getParent();
    if (parent != null && !Files.isDirectory(folder)) {
      createAll(parent);
      int result = mkdir(folder);
      if (result < 0 && !Files.isDirectory(folder)) {
        int errno = result == -Errno.EEXIST ? Errno.ENOTDIR : -result;
        throw FileErrors.failure(errno, "create the folder", folder.toString());
      }
      sync(parent);
    }
  }

  /** Atomic. */
  public static void rename(Path from, Path to) {
    int result = FileSystem.rename(bytesOf(from), bytesOf(to));
    FileErrors.check(result, "rename", from.toString());
  }

  /** Removes the folder if it is empty, and returns whether it is gone. */
  public static boolean removeIfEmpty(Path folder) {
    int result = FileSystem.rmdir(bytesOf(folder));
    if (result == 0 || result == -Errno.ENOENT) {
      return true;
    } else if (result == -Errno.ENOTEMPTY || result == -Errno.EEXIST) {
      return false;
    }
    throw FileErrors.failure(-result, "remove", folder.toString());
  }

  /** Removes a file, or a folder with all that it holds. It follows no link. */
  public static void removeAll(Path path) {
    if (!Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      FileHandle.deleteIfPresent(path.toString());
      return;
    }
    for (String name : list(path)) {
      removeAll(path.resolve(name));
    }
    if (!removeIfEmpty(path)) {
      throw FileErrors.failure(Errno.ENOTEMPTY, "remove", path.toString());
    }
  }

  /** Puts the folder's list of names on the storage device. */
  public static void sync(Path folder) {
    FileHandle.syncFolder(folder.toString());
  }

  /** The names in a folder, sorted. */
  public static List<String> list(Path folder) {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.map(entry -> String.valueOf(entry.getFileName())).sorted().toList();
    } catch (IOException e) {
      throw failure(e, "list", folder);
    } catch (UncheckedIOException e) {
      throw failure(e.getCause(), "list", folder);
    }
  }

  public static Instant lastModified(Path path) {
    try {
      return Files.getLastModifiedTime(path).toInstant();
    } catch (IOException e) {
      throw failure(e, "examine", path);
    }
  }

  private static byte[] bytesOf(Path path) {
    return FileHandle.bytesOf(path.toString());
  }

  private static int mkdir(Path folder) {
    return FileSystem.mkdir(bytesOf(folder), OPEN_TO_ALL);
  }

  private static MpiFailure failure(@Nullable IOException cause, String verb, Path path) {
    String name = path.toString();
    return switch (cause) {
      case NoSuchFileException _ -> FileErrors.failure(Errno.ENOENT, verb, name);
      case AccessDeniedException _ -> FileErrors.failure(Errno.EACCES, verb, name);
      case NotDirectoryException _ -> FileErrors.failure(Errno.ENOTDIR, verb, name);
      case null, default ->
          new MpiFailure(ErrorClass.IO, "cannot " + verb + " '" + name + "': " + cause);
    };
  }
}
