package dev.rankwire.cli.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.rankwire.agent.files.FilesMain;
import dev.rankwire.agent.files.TransferException;
import dev.rankwire.cli.text.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Where one result of one attempt arrives. Each pod's copy is first unpacked in a hidden folder,
 * and only whole ones are moved into place. That replaces no file, and follows no link.
 */
final class ResultFolder {
  private static final int MAX_NOTES = 10;

  private final FetchPath path;
  private final Consumer<String> notes;
  private final Path staging;
  private final SortedMap<Integer, Path> arrived = new TreeMap<>();
  private int files;
  private long bytes;
  private int renamed;

  ResultFolder(FetchPath path, Consumer<String> notes) throws TransferException {
    this.path = path;
    this.notes = notes;
    try {
      staging = Files.createTempDirectory(Files.createDirectories(path.local()), ".rankwire-");
    } catch (IOException e) {
      throw TransferException.cannot("write in", path.local(), e);
    }
  }

  FetchPath path() {
    return path;
  }

  Path stagingOf(int pod) {
    return staging.resolve("pod-" + pod);
  }

  /** That pod's archive has been unpacked to its end. */
  synchronized void arrived(int pod) {
    Path result = stagingOf(pod).resolve(FilesMain.RESULT);
    if (Files.exists(result)) {
      arrived.put(pod, result);
    }
  }

  synchronized boolean isEmpty() {
    return arrived.isEmpty();
  }

  /** Returns whether any pod had the result. */
  synchronized boolean commit() throws TransferException {
    try {
      if (path.keepsName() || !arrived.values().stream().allMatch(Files::isDirectory)) {
        place(arrived, path.local().resolve(path.remote().getFileName()));
      } else {
        placeChildren(arrived, path.local());
      }
    } catch (IOException e) {
      throw new TransferException(
          "cannot write in %s: %s. The rest of the results are in %s."
              .formatted(path.local(), TransferException.reasonOf(e), staging));
    }
    discard();
    if (arrived.isEmpty()) {
      notes.accept("found no " + path.remote() + " to fetch");
      return false;
    } else if (renamed > MAX_NOTES) {
      notes.accept((renamed - MAX_NOTES) + " more files got another name in the same way");
    }
    notes.accept(
        "fetched %s (%s) of %s into %s"
            .formatted(
                Words.count(files, "file"), Words.bytes(bytes), path.remote(), path.local()));
    return true;
  }

  synchronized void discard() {
    try (Stream<Path> all = Files.walk(staging)) {
      for (Path each : all.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(each);
      }
    } catch (IOException e) {
      notes.accept("cannot remove " + staging + ": " + TransferException.reasonOf(e));
    }
  }

  /** {@code copies} are what the pods have under one name. */
  private void place(SortedMap<Integer, Path> copies, Path target) throws IOException {
    SortedMap<Integer, Path> folders = new TreeMap<>();
    SortedMap<Integer, Path> different = new TreeMap<>();
    for (Map.Entry<Integer, Path> copy : copies.entrySet()) {
      if (Files.isDirectory(copy.getValue())) {
        folders.put(copy.getKey(), copy.getValue());
      } else if (!isAmong(copy.getValue(), different.values())) {
        different.put(copy.getKey(), copy.getValue());
      }
    }
    if (!folders.isEmpty()) {
      Path folder = freeName(target, taken -> Files.isDirectory(taken, NOFOLLOW_LINKS));
      placeChildren(folders, Files.createDirectories(folder));
    }
    for (Map.Entry<Integer, Path> copy : different.entrySet()) {
      Path name = target;
      if (different.size() > 1 || !folders.isEmpty()) {
        name = marked(target, "pod-" + copy.getKey());
        noteRenaming("the pods' copies of " + target + " differ, so one is " + name);
      }
      move(copy.getValue(), name);
    }
  }

  private void placeChildren(SortedMap<Integer, Path> folders, Path target) throws IOException {
    Map<Path, SortedMap<Integer, Path>> children = new TreeMap<>();
    for (Map.Entry<Integer, Path> folder : folders.entrySet()) {
      try (Stream<Path> all = Files.list(folder.getValue())) {
        all.forEach(
            child ->
                children
                    .computeIfAbsent(child.getFileName(), _ -> new TreeMap<>())
                    .put(folder.getKey(), child));
      }
    }
    for (Map.Entry<Path, SortedMap<Integer, Path>> child : children.entrySet()) {
      place(child.getValue(), target.resolve(child.getKey()));
    }
  }

  private void move(Path file, Path target) throws IOException {
    files++;
    bytes += Files.size(file);
    Path name = freeName(target, taken -> isSame(file, taken));
    if (!Files.exists(name, NOFOLLOW_LINKS)) {
      Files.move(file, name);
    }
  }

  private interface Check {
    boolean passes(Path taken) throws IOException;
  }

  /** The first of {@code a.txt}, {@code a.1.txt} and on that is free, or serves as it is. */
  private Path freeName(Path wanted, Check serves) throws IOException {
    Path name = wanted;
    for (int number = 1; Files.exists(name, NOFOLLOW_LINKS) && !serves.passes(name); number++) {
      name = marked(wanted, Integer.toString(number));
    }
    if (!name.equals(wanted)) {
      noteRenaming(wanted + " was there already, so the new one is " + name);
    }
    return name;
  }

  private void noteRenaming(String note) {
    if (++renamed <= MAX_NOTES) {
      notes.accept(note);
    }
  }

  private static Path marked(Path file, String mark) {
    String name = file.getFileName().toString();
    int dot = name.indexOf('.', 1) < 0 ? name.length() : name.indexOf('.', 1);
    return file.resolveSibling(name.substring(0, dot) + "." + mark + name.substring(dot));
  }

  private static boolean isAmong(Path file, Iterable<Path> others) throws IOException {
    for (Path other : others) {
      if (isSame(file, other)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isSame(Path file, Path other) throws IOException {
    return Files.isRegularFile(other, NOFOLLOW_LINKS)
        && Files.isReadable(other)
        && Files.mismatch(file, other) < 0;
  }
}
