package dev.rankwire.runtime.checkpoint;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.io.Folders;
import dev.rankwire.runtime.io.Team;
import dev.rankwire.runtime.membership.Membership;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.Progress;
import dev.rankwire.runtime.rank.Rank;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part in saving and restoring. Every method is collective, and fails on all ranks or on
 * none. They take the progress lock themselves, and never hold it while they wait for the disk.
 */
public final class Checkpoints {
  /** Reads all of this rank's part of one checkpoint. */
  private interface PartCheck {
    Header read() throws Damage;
  }

  /** What ranks tell each other about their parts of a checkpoint. */
  private static final int SOUND = 0;

  private static final int ID = 1;

  private final Rank rank;
  private final Team team;
  private final Claim claim;
  private final Shelf shelf;
  private long saves;

  /**
   * Takes a folder over from all earlier attempts.
   *
   * @param startedNanos the {@link System#nanoTime} at which this rank knew that all had joined
   */
  public Checkpoints(Rank rank, Membership members, @Nullable Path folder, long startedNanos) {
    this.rank = rank;
    team = new Team(members, rank.progress());
    long[] taken =
        share(
            2,
            mine -> {
              Path given = absolute(folder);
              if (team.rank() == 0) {
                Claim first = Claim.take(given, rank.joiningNanos(), startedNanos);
                mine[0] = first.started();
                mine[1] = first.token();
              }
            })[0];
    claim = new Claim(absolute(folder), taken[0], taken[1]);
    shelf = new Shelf(claim);
    together(this::checkShared);
    tidy(claim::sweep);
  }

  /** Returns the number of the new checkpoint. A failure leaves the earlier ones as they were. */
  public long save(Contents contents) {
    // A new name each time, since other nodes may still have the last one cached.
    Path draft = claim.home().resolve("saving-" + ++saves);
    long[] number = {Shelf.NONE};
    try {
      long id =
          onFirst(
              () -> {
                claim.whileHeld(() -> Folders.create(draft));
                return Claim.random();
              });
      together(() -> claim.whileHeld(() -> write(draft, id, contents)));
      number[0] =
          onFirst(
              () -> {
                claim.whileHeld(() -> number[0] = shelf.commit(draft));
                return number[0];
              });
    } catch (MpiFailure e) {
      tidy(claim::sweep);
      throw e;
    }
    prune();
    return number[0];
  }

  /**
   * Fills the buffers from the newest sound checkpoint, and returns false if none was ever saved.
   *
   * @throws MpiFailure if all are damaged. They stay where they are, so the next attempt fails too.
   */
  public boolean restore(Contents contents) {
    long number = newestBelow(Long.MAX_VALUE);
    if (number == Shelf.NONE) {
      return false;
    }
    for (; number != Shelf.NONE; number = newestBelow(number)) {
      Path checkpoint = shelf.pathOf(number);
      Header header = verify(number, () -> readSound(checkpoint));
      if (header != null) {
        together(() -> contents.checkFits(header, Part.pathOf(checkpoint, team.rank())));
        together(() -> contents.access(buffers -> load(checkpoint, header, buffers)));
        return true;
      }
    }
    throw new MpiFailure(
        ErrorClass.IO,
        "every checkpoint in '%s' is damaged, and the warnings name the files. Nothing was changed. Put those files back, or move the folder away to start afresh."
            .formatted(claim.folder()));
  }

  private long newestBelow(long bound) {
    return onFirst(() -> shelf.newestBelow(bound));
  }

  /** What other attempts saved is read first, since only a sound checkpoint may be deleted. */
  private void prune() {
    for (long number = onFirst(shelf::unexamined);
        number != Shelf.NONE;
        number = onFirst(shelf::unexamined)) {
      Path checkpoint = shelf.pathOf(number);
      Header _ = verify(number, () -> readForPruning(checkpoint));
    }
    together(() -> tidy(() -> shelf.prune(this::warn)));
  }

  /** The new checkpoint is committed, so an old one that cannot be read does not fail the save. */
  private Header readForPruning(Path checkpoint) throws Damage {
    try {
      return readSound(checkpoint);
    } catch (MpiFailure e) {
      throw new Damage("was refused: " + e.getMessage());
    }
  }

  private void write(Path draft, long id, Contents contents) {
    try (Part part = Part.create(draft, team.rank())) {
      contents.access(buffers -> part.write(id, team.size(), team.rank(), buffers));
    }
  }

  /**
   * This rank's header if every rank's part is sound, and else null. All is read once before any
   * buffer is touched, so that a restore that fails leaves the program's state as it was.
   */
  private @Nullable Header verify(long number, PartCheck check) {
    Path checkpoint = shelf.pathOf(number);
    Header[] header = new Header[1];
    String[] damage = {"belongs to another checkpoint than rank 0's"};
    long[][] byRank =
        share(
            2,
            mine -> {
              try {
                header[0] = check.read();
                mine[SOUND] = 1;
                mine[ID] = header[0].id();
              } catch (Damage e) {
                damage[0] = String.valueOf(e.getMessage());
              }
            });
    for (int member = 0; member < byRank.length; member++) {
      if (byRank[member][SOUND] == 0 || byRank[member][ID] != byRank[0][ID]) {
        if (member == team.rank()) {
          warn("skipped a checkpoint: '" + Part.pathOf(checkpoint, member) + "' " + damage[0]);
        }
        shelf.note(number, false);
        return null;
      }
    }
    shelf.note(number, true);
    return header[0];
  }

  private Header readSound(Path checkpoint) throws Damage {
    try (Part part = Part.open(checkpoint, team.rank())) {
      Header header = part.readHeader();
      if (header.ranks() != team.size() && team.rank() == 0 && header.rank() == 0) {
        throw new MpiFailure(
            ErrorClass.NOT_SAME,
            "'%s' was saved by %d ranks, and cannot be restored by %d. Run with %d, or start afresh in another folder."
                .formatted(checkpoint, header.ranks(), team.size(), header.ranks()));
      } else if (header.ranks() != team.size() || header.rank() != team.rank()) {
        throw new Damage("is that of rank " + header.rank() + " of " + header.ranks());
      }
      part.readData(header, Map.of());
      return header;
    }
  }

  private void load(Path checkpoint, Header header, Map<String, Region> buffers) {
    try (Part part = Part.open(checkpoint, team.rank())) {
      part.readData(header, buffers);
    } catch (Damage e) {
      throw new MpiFailure(
          ErrorClass.IO,
          "'%s' changed while it was being restored, and now %s"
              .formatted(Part.pathOf(checkpoint, team.rank()), e.getMessage()),
          e);
    }
  }

  private void checkShared() {
    if (!Files.isDirectory(claim.home())) {
      throw new MpiFailure(
          ErrorClass.NO_SUCH_FILE,
          "'%s' lacks what rank 0 has just put in it. Every pod must mount the same volume there, such as a ReadWriteMany claim, and no other job may use the folder."
              .formatted(claim.folder()));
    }
  }

  /** Rank 0's clearing up. What it leaves behind wastes space but harms nothing. */
  private void tidy(Runnable work) {
    try {
      if (team.rank() == 0) {
        work.run();
      }
    } catch (MpiFailure e) {
      if (e.errorClass() != ErrorClass.NO_SUCH_FILE) {
        warn("old checkpoint files remain: " + e.getMessage());
      }
    }
  }

  private void warn(String message) {
    rank.bootstrap().reportWarning(message);
  }

  private void together(Runnable work) {
    long[][] _ = share(0, _ -> work.run());
  }

  private long onFirst(LongSupplier work) {
    return share(1, mine -> mine[0] = team.rank() == 0 ? work.getAsLong() : 0)[0][0];
  }

  /** As {@link Team#share}, but the work is done before the lock is taken. */
  private long[][] share(int numbers, Consumer<long[]> work) {
    long[] mine = new long[numbers];
    Consumer<long[]> outcome = sent -> System.arraycopy(mine, 0, sent, 0, numbers);
    try {
      work.accept(mine);
    } catch (MpiFailure e) {
      outcome =
          _ -> {
            throw e;
          };
    }
    Progress progress = rank.progress();
    progress.enter();
    try {
      return team.share(numbers, outcome);
    } finally {
      progress.exit();
    }
  }

  private static Path absolute(@Nullable Path folder) {
    if (folder == null || !folder.getFileSystem().equals(Path.of("").getFileSystem())) {
      throw new MpiFailure(ErrorClass.BAD_FILE, "the folder is null, or not one of this machine");
    }
    return folder.toAbsolutePath();
  }
}
