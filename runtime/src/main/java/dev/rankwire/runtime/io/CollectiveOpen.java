package dev.rankwire.runtime.io;

import dev.rankwire.os.Errno;
import dev.rankwire.runtime.bootstrap.KernelRandom;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens a file on every rank or on none. Rank 0 goes first, and alone may create it. */
final class CollectiveOpen {
  private final FileGroup group;
  private final String path;
  private final AccessMode mode;
  private @Nullable FileHandle file;

  CollectiveOpen(FileGroup group, String path, AccessMode mode) {
    this.group = group;
    this.path = path;
    this.mode = mode;
  }

  OpenFile open(Supplier<Map<String, String>> info) {
    long[][] all =
        group
            .steps()
            .allgather(
                4,
                mine -> {
                  mode.check();
                  mine[0] = mode.bits();
                  mine[1] =
                      Hints.defaults(group.size()).with(info.get(), group.size()).fingerprint();
                  // Names the shared pointer's side file, apart from that of any other job.
                  mine[2] = group.rank() == 0 ? KernelRandom.nextLong() : 0;
                  mine[3] = info.get().getOrDefault(OpenFile.POINTER_FOLDER, "").hashCode();
                });
    FileCall.checkSame(all, 0, "the access mode");
    FileCall.checkSame(all, 1, "their hints");
    // With a side file each, the ranks would write over each other at the shared pointer.
    FileCall.checkSame(all, 3, "the hint " + OpenFile.POINTER_FOLDER);
    try {
      long size = group.steps().onRankZero(this::openFirst);
      group.steps().onEveryRank(this::openOthers);
      return new OpenFile(
          group, path, mode, Objects.requireNonNull(file), info.get(), all[0][2], size);
    } catch (MpiFailure e) {
      if (file != null) {
        file.close();
      }
      throw e;
    }
  }

  private long openFirst() {
    file = new FileHandle(path, mode.flags(true));
    if (FileHandle.exists(path + "/")) {
      throw FileErrors.failure(Errno.EISDIR, "open", path);
    }
    return file.size();
  }

  private void openOthers() {
    try {
      if (file == null) {
        file = new FileHandle(path, mode.flags(false));
      }
    } catch (MpiFailure e) {
      throw e.errorClass() != ErrorClass.NO_SUCH_FILE
          ? e
          : new MpiFailure(
              e.errorClass(),
              e.getMessage() + ". Rank 0 has it open: put it on a volume that every pod mounts",
              e);
    }
  }
}
