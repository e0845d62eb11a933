package dev.rankwire.runtime.io;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.membership.Membership;
import dev.rankwire.runtime.memory.ArenaHolds;
import dev.rankwire.runtime.messaging.progress.Progress;
import java.lang.foreign.MemorySegment.Scope;
import java.util.Arrays;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/**
 * One rank's side of an open file. Everything here needs the progress lock.
 *
 * <p>Collective methods take their arguments from suppliers, so that one rank's bad argument fails
 * the call on every rank, where it would otherwise leave them waiting.
 */
public final class OpenFile {
  static final String POINTER_FOLDER = "shared_pointer_directory";

  private final FileGroup group;
  private final String path;
  private final AccessMode mode;
  private final FileHandle file;
  private final String pointerFolder;
  private final SharedPointer shared;
  private Hints hints;
  private ViewMap view = ViewMap.ofBytes();
  private long pointer;
  private boolean atomic;

  OpenFile(
      FileGroup group,
      String path,
      AccessMode mode,
      FileHandle file,
      Map<String, String> info,
      long token,
      long size) {
    this.group = group;
    this.path = path;
    this.mode = mode;
    this.file = file;
    hints = Hints.defaults(group.size()).with(info, group.size());
    pointer = mode.appends() ? size : 0;
    pointerFolder =
        info.getOrDefault(POINTER_FOLDER, path.substring(0, path.lastIndexOf('/') + 1) + ".");
    shared =
        new SharedPointer(pointerFolder + "/.rankwire-pointer-" + Long.toHexString(token), pointer);
  }

  /** Collective. {@code membership} must be the file's own, and {@code revoke} revokes it. */
  public static OpenFile open(
      Membership membership,
      Progress progress,
      Runnable revoke,
      String path,
      AccessMode mode,
      Supplier<Map<String, String>> info) {
    return new CollectiveOpen(new FileGroup(membership, progress, revoke), path, mode).open(info);
  }

  public static void delete(String path) {
    FileHandle.delete(path);
  }

  /** Collective. The file is closed even if this fails. */
  public void close() {
    group.run(
        call -> {
          call.atEnd(shared::discard);
          if (!mode.deletesOnClose()) {
            call.attempt(file::sync);
          }
          call.attempt(file::close);
          call.agree(
              () -> {
                call.attempt(shared::discard);
                if (mode.deletesOnClose() && group.rank() == 0) {
                  call.attempt(() -> FileHandle.delete(path));
                }
                call.agree(() -> {});
              });
        });
  }

  public AccessMode mode() {
    return mode;
  }

  public long size() {
    return file.size();
  }

  /** Collective. */
  public void resize(long bytes) {
    changeSize(bytes, file::resize);
  }

  /** Collective. */
  public void preallocate(long bytes) {
    changeSize(bytes, file::preallocate);
  }

  /** Collective. */
  public void sync() {
    group.steps().onEveryRank(file::sync);
  }

  public boolean isAtomic() {
    return atomic;
  }

  /** Collective. */
  public void setAtomic(boolean wanted) {
    FileCall.checkSame(
        group.steps().allgather(1, mine -> mine[0] = wanted ? 1 : 0), 0, "the atomicity");
    atomic = wanted;
  }

  /** The hints in use. */
  public Map<String, String> info() {
    Map<String, String> info = hints.asInfo();
    info.put(POINTER_FOLDER, pointerFolder);
    info.put("filename", path);
    return info;
  }

  /** Collective. */
  public void setInfo(Supplier<Map<String, String>> info) {
    long[][] all =
        group
            .steps()
            .allgather(1, mine -> mine[0] = hints.with(info.get(), group.size()).fingerprint());
    FileCall.checkSame(all, 0, "their hints");
    hints = hints.with(info.get(), group.size());
  }

  /** Collective. Both pointers go to the start of the view. */
  public void setView(Supplier<ViewMap> wanted, Supplier<Map<String, String>> info) {
    ViewMap[] made = {view};
    long[][] all =
        group
            .steps()
            .allgather(
                2,
                mine -> {
                  made[0] = wanted.get();
                  if (mode.isWritable() && !made[0].isAscending()) {
                    throw new MpiFailure(
                        ErrorClass.TYPE,
                        "in a file opened for writing, a filetype's displacements must increase without overlap, also from one repetition to the next");
                  }
                  mine[0] = made[0].fingerprint();
                  mine[1] = hints.with(info.get(), group.size()).fingerprint();
                });
    FileCall.checkSame(all, 0, "the representation or the size of the etype");
    FileCall.checkSame(all, 1, "their hints");
    hints = hints.with(info.get(), group.size());
    view = made[0];
    pointer = 0;
    shared.set(0);
  }

  /** The byte of the file at an offset in the view. */
  public long positionOf(long offset) {
    return view.positionOfOffset(offset);
  }

  public long pointer() {
    mode.checkSeekable();
    return pointer;
  }

  public void seek(long offset, Whence whence) {
    pointer = target(offset, whence, pointer());
  }

  public long sharedPointer() {
    return shared.get();
  }

  /** Collective: the shared pointer once every rank has made its earlier calls. */
  public long settledSharedPointer() {
    return furthest(group.steps().allgather(1, mine -> mine[0] = shared.lastSeen()));
  }

  /** Collective. */
  public void seekShared(long offset, Supplier<Whence> whence) {
    long[][] all =
        group
            .steps()
            .allgather(
                3,
                mine -> {
                  mode.checkSeekable();
                  mine[0] = shared.lastSeen();
                  mine[1] = offset;
                  mine[2] = whence.get().name().hashCode();
                });
    FileCall.checkSame(all, 1, "the offset");
    FileCall.checkSame(all, 2, "what the offset counts from");
    shared.set(group.steps().onRankZero(() -> target(offset, whence.get(), furthest(all))));
  }

  public FilePosition at(long offset) {
    return _ -> {
      mode.checkSeekable();
      return offset;
    };
  }

  public FilePosition atPointer() {
    return etypes -> {
      long offset = pointer();
      pointer += etypes;
      return offset;
    };
  }

  public FilePosition atSharedPointer() {
    return shared::getAndAdd;
  }

  /** Reads or writes alone, and returns the bytes of the buffer that moved. */
  public long transfer(FilePosition position, MemoryItems items) {
    Scope held = ArenaHolds.acquire(items.memory().scope());
    try (FileAccess access = new FileAccess(file, view, position.take(etypesOf(items)), items)) {
      access.prepare();
      access.transfer(atomic);
      return access.finish();
    } finally {
      ArenaHolds.release(held);
    }
  }

  /** Collective. Any failure is reported by the call that it returns. */
  public FileCall start(FilePosition position, Supplier<MemoryItems> arguments) {
    FileCall call = new FileCall(group);
    Runnable[] firstStep = {() -> TwoPhase.reportFailure(call)};
    call.attempt(
        () -> {
          MemoryItems items = arguments.get();
          Scope held = ArenaHolds.acquire(items.memory().scope());
          call.atEnd(() -> ArenaHolds.release(held));
          FileAccess access = new FileAccess(file, view, position.take(etypesOf(items)), items);
          firstStep[0] = new TwoPhase(call, group, file, hints, atomic, access)::begin;
          access.prepare();
        });
    group.start(call, firstStep[0]);
    return call;
  }

  /** Collective: at the shared pointer, in the order of the ranks. It waits for all to arrive. */
  public FileCall startOrdered(Supplier<MemoryItems> arguments) {
    long[][] all =
        group
            .steps()
            .allgather(
                2,
                mine -> {
                  mine[0] = shared.lastSeen();
                  mine[1] = etypesOf(arguments.get());
                });
    long first = furthest(all);
    long offset = first + Arrays.stream(all, 0, group.rank()).mapToLong(one -> one[1]).sum();
    shared.set(first + Arrays.stream(all).mapToLong(one -> one[1]).sum());
    return start(_ -> offset, arguments);
  }

  /** Makes the checks that must pass before a pointer moves. */
  private long etypesOf(MemoryItems items) {
    mode.checkAllows(items.writing());
    view.indexOf(0, items.storedBytes());
    return view.etypesIn(items.storedBytes());
  }

  private static long furthest(long[][] byRank) {
    return Arrays.stream(byRank).mapToLong(one -> one[0]).max().orElseThrow();
  }

  private long target(long offset, Whence whence, long current) {
    long base =
        switch (whence) {
          case START -> 0;
          case CURRENT -> current;
          case END -> view.endOffset(file.size());
        };
    view.indexOf(base + offset, 0);
    return base + offset;
  }

  private void changeSize(long bytes, LongConsumer change) {
    long[][] all =
        group
            .steps()
            .allgather(
                1,
                mine -> {
                  mode.checkAllows(true);
                  mode.checkSeekable();
                  if (bytes < 0) {
                    throw new MpiFailure(ErrorClass.ARG, "the size " + bytes + " is negative");
                  }
                  mine[0] = bytes;
                });
    FileCall.checkSame(all, 0, "the size");
    group
        .steps()
        .onEveryRank(
            () -> {
              if (group.rank() == 0) {
                change.accept(bytes);
              }
            });
  }
}
