package dev.rankwire.runtime.collective;

import dev.rankwire.runtime.collective.selection.Algorithm;
import dev.rankwire.runtime.collective.selection.AlgorithmSelection;
import dev.rankwire.runtime.collective.selection.CollectiveKind;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.Communicator;
import dev.rankwire.runtime.messaging.progress.Progress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What the tool interface (MPI_T) may read and change of one communicator's collectives. */
@SuppressWarnings("EnumOrdinal") // Ranks of one communicator run one release.
public final class Tuning {
  private final Collectives collectives;
  private final SchedulePool pool;
  private final Communicator communicator;

  Tuning(Collectives collectives, SchedulePool pool) {
    this.collectives = collectives;
    this.pool = pool;
    this.communicator = pool.communicator();
  }

  /** The names of the values of {@link #lastAlgorithm}, from 0. */
  public static List<String> algorithmNames() {
    List<String> names = new ArrayList<>(List.of("none"));
    for (Algorithm algorithm : Algorithm.values()) {
      names.add(algorithm.label());
    }
    return names;
  }

  /** Throws unless the text names known collectives and algorithms. */
  public static void check(String algorithms) {
    AlgorithmSelection _ = new AlgorithmSelection(algorithms, false);
  }

  public long started() {
    return pool.started();
  }

  public int lastAlgorithm() {
    return pool.lastAlgorithm();
  }

  /** The forced algorithms, in the setting's syntax. */
  public String algorithms() {
    return pool.selection().describeForced();
  }

  /**
   * Collective, and needs the progress lock. Being one of the communicator's collectives, it comes
   * at the same point on every rank: those started or made persistent before it keep their plans,
   * and all later ones use the new algorithms.
   *
   * @throws MpiFailure on every rank, with nothing changed, unless all name the same algorithms
   */
  public void force(String algorithms) {
    AlgorithmSelection wanted;
    try {
      wanted = new AlgorithmSelection(algorithms, false);
    } catch (MpiFailure refused) {
      byte[] invalid = new byte[CollectiveKind.values().length];
      Arrays.fill(invalid, (byte) -1);
      boolean _ = allGaveSame(invalid);
      throw refused;
    }
    byte[] choices = new byte[CollectiveKind.values().length];
    for (CollectiveKind kind : CollectiveKind.values()) {
      choices[kind.ordinal()] = (byte) Algorithm.numberOf(wanted.forced(kind));
    }
    if (!allGaveSame(choices)) {
      throw new MpiFailure(
          ErrorClass.NOT_SAME,
          "not every rank of the communicator wrote \"" + algorithms + "\", so nothing changed");
    }
    pool.selection().copyForcedFrom(wanted);
    pool.segments().readSelection();
  }

  private boolean allGaveSame(byte[] mine) {
    boolean same = peersGaveSame(mine);
    // Each group of an intercommunicator hears only the other, so a second exchange returns what
    // the other group saw.
    if (communicator.local() != null) {
      same &= peersGaveSame(new byte[] {(byte) (same ? 1 : 0)});
    }
    return same;
  }

  private boolean peersGaveSame(byte[] mine) {
    byte[] all = new byte[mine.length * communicator.size()];
    Schedule exchange = collectives.allgather(Region.of(mine), Region.of(all)).start();
    Progress progress = pool.progress();
    progress.await(exchange);
    MpiFailure failure = exchange.failure();
    exchange.release();
    if (failure != null) {
      throw failure;
    }
    for (int at = 0; at < all.length; at += mine.length) {
      if (!Arrays.equals(all, at, at + mine.length, mine, 0, mine.length)) {
        return false;
      }
    }
    return true;
  }
}
