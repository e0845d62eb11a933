package dev.rankwire.agent.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.agent.files.Archive.Entry;
import dev.rankwire.agent.files.Archive.Kind;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchiveTest {
  @TempDir Path from;
  @TempDir Path to;
  private final Random random = new Random(7);
  private final byte[] large = new byte[2 * Archive.BUFFER_BYTES];

  @BeforeEach
  void writeFiles() throws IOException {
    random.nextBytes(large);
    Files.createDirectories(from.resolve("a folder/empty"));
    Files.write(from.resolve("a folder/large"), large);
    Files.createFile(from.resolve("-nothing\n"));
    Files.setPosixFilePermissions(
        Files.writeString(from.resolve("run"), "true"),
        PosixFilePermissions.fromString("rwx------"));
  }

  private Archive scan(boolean followLinks) throws IOException {
    List<Entry> entries = new ArrayList<>();
    new FileTree(followLinks, entries::add).add(from, "");
    return new Archive(entries);
  }

  private static byte[] bytesOf(Archive archive, long offset) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    archive.writeTo(bytes, offset);
    return bytes.toByteArray();
  }

  private List<String> unpack(byte[] bytes) throws IOException {
    return ArchiveReader.unpack(new ByteArrayInputStream(bytes), to);
  }

  @Test
  void filesArriveWholeOverConnectionsThatBreakAnywhere() throws IOException {
    List<Long> offsets = new ArrayList<>();
    ResumingInput.Source breaking =
        offset -> {
          offsets.add(offset);
          int length = offsets.size() < 8 ? random.nextInt(12) : random.nextInt(large.length / 2);
          return new ByteArrayInputStream(bytesOf(scan(true), offset), 0, length);
        };
    ArchiveReader.unpack(new ResumingInput(breaking, new Retries("it", Duration.ofMinutes(1))), to);

    assertThat(offsets).hasSizeGreaterThan(8).isSorted();
    assertThat(Files.mismatch(to.resolve("a folder/large"), from.resolve("a folder/large")))
        .isEqualTo(-1);
    assertThat(to.resolve("a folder/empty")).isEmptyDirectory();
    assertThat(to.resolve("-nothing\n")).isEmptyFile();
    assertThat(Files.getPosixFilePermissions(to.resolve("run")))
        .isEqualTo(PosixFilePermissions.fromString("rwxr-xr-x"));
    assertThat(bytesOf(scan(true), 0).length).isEqualTo(scan(true).size());
  }

  @Test
  void aPeerThatStaysAwayIsNamed() {
    ResumingInput.Source away =
        _ -> {
          throw new ConnectException("Connection refused");
        };
    assertThatThrownBy(new ResumingInput(away, new Retries("the store", Duration.ZERO))::read)
        .isInstanceOf(TransferException.class)
        .hasMessageContainingAll("the store", "Connection refused");
  }

  @Test
  void noChangedBitGoesUnnoticed() throws IOException {
    byte[] sound = bytesOf(new Archive(List.of(Entry.of(Kind.FILE, "ab", "ab", new byte[5]))), 0);
    for (int bit = 0; bit < sound.length * Byte.SIZE; bit++) {
      byte[] damaged = sound.clone();
      damaged[bit / Byte.SIZE] ^= (byte) (1 << (bit % Byte.SIZE));
      assertThatThrownBy(
              () -> ArchiveReader.verify(new ByteArrayInputStream(damaged)), "bit %d", bit)
          .isInstanceOf(IOException.class);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"../out", "a/../../out", "/out", "", ".", "a//b"})
  void noNameLeadsOutOfTheFolder(String name) throws IOException {
    byte[] bytes = bytesOf(new Archive(List.of(Entry.of(Kind.FILE, name, name, new byte[1]))), 0);

    assertThatThrownBy(() -> ArchiveReader.verify(new ByteArrayInputStream(bytes)))
        .hasMessageContaining("leads out of its folder");
  }

  @Test
  void linksAreLeftOutOrFollowedAndALoopIsNamed() throws IOException {
    Files.createSymbolicLink(from.resolve("link"), Path.of("run"));
    Files.createSymbolicLink(from.resolve("loop"), from);

    assertThat(unpack(bytesOf(scan(false), 0)))
        .containsExactly(
            from + "/link: it is a symbolic link", from + "/loop: it is a symbolic link");
    assertThat(to.resolve("link")).doesNotExist();
    assertThat(unpack(bytesOf(scan(true), 0)))
        .singleElement()
        .asString()
        .contains("/loop: a symbolic link leads back");
    assertThat(to.resolve("link")).hasContent("true");
  }

  @Test
  void aFileThatChangesOrGoesIsNamed() throws IOException {
    Archive archive = scan(true);
    Files.writeString(from.resolve("run"), "false");
    assertThatThrownBy(() -> bytesOf(archive, 0)).hasMessageContaining("/run changed while");

    Files.delete(from.resolve("run"));
    assertThatThrownBy(() -> bytesOf(archive, 0)).hasMessageEndingWith("/run: no such file");
  }

  @Test
  void aFullDiskIsNamedAtEitherEndAndIsNoReasonToConnectAgain() throws IOException {
    byte[] bytes = bytesOf(scan(true), 0);
    Files.createDirectory(to.resolve("a folder"));
    Files.createSymbolicLink(to.resolve("a folder/large"), Path.of("/dev/full"));
    Files.createSymbolicLink(to.resolve("archive.partial"), Path.of("/dev/full"));

    assertThatThrownBy(() -> unpack(bytes))
        .isInstanceOf(TransferException.class)
        .hasMessage("cannot write " + to + "/a folder/large: No space left on device");
    assertThatThrownBy(
            () -> new StoredArchive(to, bytes.length).receive(new ByteArrayInputStream(bytes), 0))
        .isInstanceOf(TransferException.class)
        .hasMessageEndingWith("No space left on device");
    new StoredArchive(from, bytes.length).requireRoom();
    assertThatThrownBy(new StoredArchive(from, 1L << 60)::requireRoom)
        .hasMessageContaining("disk is full");
  }

  @Test
  void aStoreKeepsWhatHasComeAndAcceptsOnlyASoundArchive() throws IOException {
    byte[] bytes = bytesOf(scan(true), 0);
    StoredArchive stored = new StoredArchive(to, bytes.length);
    InputStream broken = new ByteArrayInputStream(bytes, 0, 1000);
    assertThatThrownBy(() -> stored.receive(broken, 0)).isInstanceOf(EOFException.class);
    assertThat(stored.isWhole()).isFalse();
    assertThat(stored.received()).isEqualTo(1000);

    large[0]++;
    Files.write(from.resolve("a folder/large"), large);
    InputStream rest = new ByteArrayInputStream(bytesOf(scan(true), 1000));
    assertThatThrownBy(() -> stored.receive(rest, 1000))
        .hasMessageContaining("checksum of a folder/large");
    assertThat(stored.received()).isZero();

    stored.receive(new ByteArrayInputStream(bytes), 0);
    assertThat(stored.isWhole()).isTrue();
  }

  @Test
  void anExecutableGetsNoMoreReadersThanAnyOtherFile() throws IOException {
    // A JVM cannot set its umask, and a file that exists keeps its mode in the same way.
    Path run = Files.createFile(to.resolve("run"));
    Files.setPosixFilePermissions(run, PosixFilePermissions.fromString("rw-r-----"));
    unpack(bytesOf(scan(true), 0));

    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(run)))
        .isEqualTo("rwxr-x---");
  }
}
