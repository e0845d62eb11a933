package dev.rankwire.agent.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.rankwire.agent.files.Archive.Entry;
import dev.rankwire.agent.files.Archive.Kind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Lists a file, or a folder with all that is in it, as entries of an archive, in a fixed order. */
public final class FileTree {
  /** Gets the entries, and may refuse to take more. */
  public interface Sink {
    void accept(Entry entry) throws TransferException;
  }

  private static final byte[] EMPTY = {};

  private final LinkOption[] links;
  private final Sink sink;
  private final Set<Object> foldersAbove = new HashSet<>();

  /** {@code followLinks} is about the links inside a folder. One that is named is followed. */
  public FileTree(boolean followLinks, Sink sink) {
    this.links = followLinks ? new LinkOption[0] : new LinkOption[] {NOFOLLOW_LINKS};
    this.sink = sink;
  }

  /** An empty {@code name} puts a folder's content at the top of the archive. */
  public void add(Path path, String name) throws TransferException {
    add(path, name, new LinkOption[0]);
  }

  static TransferException tooMany() {
    return new TransferException(
        "there are over %d files. Pack them into one, or write them to a volume."
            .formatted(ArchiveReader.MAX_ENTRIES));
  }

  private void add(Path path, String name, LinkOption[] options) throws TransferException {
    try {
      PosixFileAttributes found = Files.readAttributes(path, PosixFileAttributes.class, options);
      if (found.isDirectory()) {
        addFolder(path, name, found.fileKey());
      } else if (!found.isRegularFile()) {
        String what = found.isSymbolicLink() ? "a symbolic link" : "neither a file nor a folder";
        throw new FileSystemException(null, null, "it is " + what);
      } else if (!Files.isReadable(path)) {
        throw new AccessDeniedException(null);
      } else {
        boolean runs = found.permissions().contains(PosixFilePermission.OWNER_EXECUTE);
        sink.accept(
            new Entry(
                runs ? Kind.EXECUTABLE : Kind.FILE,
                name,
                found.size(),
                path.toString(),
                () -> Files.newInputStream(path)));
      }
    } catch (TransferException refusal) {
      throw refusal;
    } catch (IOException | UncheckedIOException e) {
      String note = path + ": " + TransferException.reasonOf(e);
      sink.accept(Entry.of(Kind.SKIPPED, note, path.toString(), EMPTY));
    }
  }

  private void addFolder(Path path, String name, Object identity) throws IOException {
    List<Path> children;
    try (Stream<Path> all = Files.list(path)) {
      children = all.sorted().toList();
    }
    if (!foldersAbove.add(identity)) {
      throw new FileSystemLoopException(null);
    }
    if (!name.isEmpty()) {
      sink.accept(Entry.of(Kind.FOLDER, name, path.toString(), EMPTY));
    }
    for (Path child : children) {
      String own = child.getFileName().toString();
      // The JVM puts this character for each byte of a name that it cannot decode.
      if (own.indexOf(0xfffd) >= 0) {
        String note = child + ": its name is not text in this machine's locale";
        sink.accept(Entry.of(Kind.SKIPPED, note, child.toString(), EMPTY));
      } else {
        add(child, name.isEmpty() ? own : name + "/" + own, links);
      }
    }
    foldersAbove.remove(identity);
  }
}
