package dev.rankwire.agent.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.agent.files.Archive.Kind;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Reads an {@link Archive}, and checks each entry. It makes only files and folders, and only below
 * the folder that it is given, whatever the stream says. After a failure, discard that folder.
 */
public final class ArchiveReader {
  public static final int MAX_ENTRIES = 500_000;

  private static final int MAX_NOTES = 20;
  private static final Set<String> NO_NAMES = Set.of("", ".", "..");

  private final DataInputStream in;
  private final @Nullable Path folder;
  private final byte[] buffer = new byte[Archive.BUFFER_BYTES];
  private final List<String> skipped = new ArrayList<>();

  private ArchiveReader(InputStream in, @Nullable Path folder) {
    this.in = new DataInputStream(new BufferedInputStream(in));
    this.folder = folder;
  }

  /** Returns what the sender said of the first few things that it had to leave out. */
  public static List<String> unpack(InputStream in, Path folder) throws IOException {
    return new ArchiveReader(in, folder).readAll();
  }

  static void verify(InputStream in) throws IOException {
    new ArchiveReader(in, null).readAll();
  }

  private List<String> readAll() throws IOException {
    if (in.readInt() != Archive.MAGIC) {
      throw damaged("it does not start as Rankwire's archives do");
    }
    for (int entries = 0; entries <= MAX_ENTRIES; entries++) {
      int code = in.readUnsignedByte();
      Kind kind =
          Stream.of(Kind.values())
              .filter(each -> each.code == code)
              .findFirst()
              .orElseThrow(() -> damaged("an entry has the kind " + code));
      readEntry(kind);
      if (kind == Kind.END) {
        return skipped;
      }
    }
    throw FileTree.tooMany();
  }

  private void readEntry(Kind kind) throws IOException {
    int length = in.readUnsignedShort();
    if (length > Archive.MAX_NAME_BYTES) {
      throw damaged("a name has " + length + " bytes");
    }
    in.readFully(buffer, 0, length);
    String name = new String(buffer, 0, length, UTF_8);
    CRC32C checksum = new CRC32C();
    checksum.update(kind.code);
    checksum.update(buffer, 0, length);
    long size = in.readLong();
    if (size < 0) {
      throw damaged(name + " has the size " + size);
    }
    try (OutputStream file = create(kind, name)) {
      for (long left = size; left > 0; ) {
        int count = (int) Math.min(left, buffer.length);
        in.readFully(buffer, 0, count);
        checksum.update(buffer, 0, count);
        file.write(buffer, 0, count);
        left -= count;
      }
    }
    if (in.readInt() != (int) checksum.getValue()) {
      throw damaged("the checksum of " + name + " does not match");
    }
  }

  private OutputStream create(Kind kind, String name) throws TransferException {
    if (kind == Kind.SKIPPED) {
      if (skipped.size() < MAX_NOTES) {
        skipped.add(name);
      }
      return OutputStream.nullOutputStream();
    } else if (kind == Kind.END) {
      return OutputStream.nullOutputStream();
    } else if (Stream.of(name.split("/", -1)).anyMatch(NO_NAMES::contains)) {
      throw damaged("the name " + name + " leads out of its folder");
    } else if (folder == null) {
      return OutputStream.nullOutputStream();
    }
    try {
      Path path = folder.resolve(name);
      Files.createDirectories(kind == Kind.FOLDER ? path : path.getParent());
      if (kind == Kind.FOLDER) {
        return OutputStream.nullOutputStream();
      }
      OutputStream file = new DiskOutput(Files.newOutputStream(path), path);
      if (kind == Kind.EXECUTABLE) {
        letReadersExecute(path);
      }
      return file;
    } catch (IOException | InvalidPathException e) {
      throw TransferException.cannot("write", folder + "/" + name, e);
    }
  }

  /** The umask has chosen who may read it, and a private result must stay private. */
  private static void letReadersExecute(Path file) throws IOException {
    String modes = PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
    Files.setPosixFilePermissions(
        file, PosixFilePermissions.fromString(modes.replaceAll("r(.).", "r$1x")));
  }

  private static TransferException damaged(String how) {
    return new TransferException(
        "the files arrived damaged, or changed on the way: " + how + ". Try again.");
  }
}
