package dev.rankwire.runtime.io;

import dev.rankwire.runtime.memory.Region;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * A collective read or write. Where the ranks' bytes interleave, it goes in rounds: each aggregator
 * takes one range of the file, its file domain, exchanges that range's bytes with the ranks, and
 * moves them in few system calls. A round starts at the first byte still to be moved, so holes cost
 * nothing, and it takes two allgathers and three all-to-alls.
 *
 * <p>An aggregator writes only bytes that it was given. It never rewrites the holes between them,
 * so it needs no lock.
 */
final class TwoPhase {
  /** File domains meet at multiples of this, so that no two aggregators share a page. */
  private static final long PAGE_BYTES = 4096;

  private static final long NOTHING = Long.MAX_VALUE;

  // What each rank reports before a round.
  private static final int NEXT = 0;
  private static final int END = 1;
  private static final int LENGTH = 2;
  private static final int INDEPENDENT = 3;

  private final FileCall call;
  private final FileGroup group;
  private final FileHandle file;
  private final Hints hints;
  private final boolean atomic;
  private final FileAccess access;
  private final Scratch buffer = new Scratch();
  private final Scratch exchanged = new Scratch();

  /** The bytes of this rank's access that have been given to a round. */
  private long done;

  TwoPhase(
      FileCall call,
      FileGroup group,
      FileHandle file,
      Hints hints,
      boolean atomic,
      FileAccess access) {
    this.call = call;
    this.group = group;
    this.file = file;
    this.hints = hints;
    this.atomic = atomic;
    this.access = access;
    call.atEnd(access::close);
    call.atEnd(buffer::close);
    call.atEnd(exchanged::close);
  }

  /** For a rank whose arguments were refused: it only reports that to the others. */
  static void reportFailure(FileCall call) {
    call.agree(new long[INDEPENDENT + 1], _ -> {});
  }

  void begin() {
    // An atomic access must be made under one lock, and so by its own rank.
    boolean independent = atomic || !hints.buffering() || !access.isAscending();
    if (!independent) {
      call.attempt(access::stopAtEndOfFile);
    }
    call.agree(
        report(independent),
        reports -> {
          if (isWorthAggregating(reports)) {
            nextRound(reports);
          } else {
            call.attempt(() -> access.transfer(atomic));
            finish();
          }
        });
  }

  private long[] report(boolean independent) {
    boolean over = done == access.length();
    return new long[] {
      over ? NOTHING : access.positionOf(done),
      over ? 0 : access.endPosition(),
      access.length(),
      independent ? 1 : 0
    };
  }

  /** Whether some rank's bytes have holes, and the ranks' ranges overlap. */
  private static boolean isWorthAggregating(long[][] reports) {
    long[][] sorted = reports.clone();
    Arrays.sort(sorted, Comparator.comparingLong(report -> report[NEXT]));
    boolean holes = false;
    boolean overlap = false;
    long reached = 0;
    for (long[] report : sorted) {
      if (report[INDEPENDENT] != 0) {
        return false;
      }
      holes |= report[END] - report[NEXT] > report[LENGTH];
      overlap |= report[NEXT] < reached;
      reached = Math.max(reached, report[END]);
    }
    return holes && overlap;
  }

  private void nextRound(long[][] reports) {
    long low = Arrays.stream(reports).mapToLong(report -> report[NEXT]).min().orElseThrow();
    long high = Arrays.stream(reports).mapToLong(report -> report[END]).max().orElseThrow();
    if (low == NOTHING) {
      finish();
      return;
    }
    long unit = Math.min(PAGE_BYTES, hints.bufferBytes());
    long from = low - low % unit;
    long units = Math.ceilDiv(high - from, unit * hints.aggregators());
    new Round(from, Math.min(units, hints.bufferBytes() / unit) * unit).exchangeSizes();
  }

  private void finish() {
    call.attempt(() -> call.moved(access.finish()));
    call.agree(() -> {});
  }

  private static Region[] regionsOf(RunList[] lists) {
    return Arrays.stream(lists).map(RunList::region).toArray(Region[]::new);
  }

  private final class Round {
    private final int ranks = group.size();
    private final long width;

    // As a rank, by aggregator: the runs in its file domain, and their bytes.
    private final RunList[] wanted = new RunList[ranks];
    private final Region[] own = new Region[ranks];

    // As an aggregator, by rank: the same.
    private final RunList[] served = new RunList[ranks];
    private final Region[] theirs = new Region[ranks];

    private long domainStart;

    Round(long from, long width) {
      this.width = width;
      Arrays.setAll(wanted, _ -> new RunList(0));
      Arrays.setAll(own, _ -> new Region());
      for (int i = 0; i < hints.aggregators(); i++) {
        // Spacing them evenly spreads them over the pods.
        int aggregator = (int) ((long) i * ranks / hints.aggregators());
        long start = from + i * width;
        long bytes = access.countBefore(start + width, done) - done;
        RunList runs = wanted[aggregator];
        access.visit(
            done,
            bytes,
            (at, length, stride, count) -> runs.add(at - start, length, stride, count));
        own[aggregator] = access.slice(done, bytes);
        done += bytes;
        if (aggregator == group.rank()) {
          domainStart = start;
        }
      }
    }

    void exchangeSizes() {
      int[] sent = new int[2 * ranks];
      int[] received = new int[2 * ranks];
      Arrays.setAll(sent, i -> i % 2 == 0 ? wanted[i / 2].size() : (int) own[i / 2].size());
      call.after(
          group.collectives().alltoall(Region.of(sent), Region.of(received)),
          () -> allocate(received));
    }

    /**
     * An aggregator without memory cannot take part in the exchange, so all must hear of that
     * first.
     */
    private void allocate(int[] sizes) {
      long bytes = IntStream.range(0, ranks).mapToLong(rank -> sizes[2 * rank + 1]).sum();
      long[] address = {0};
      call.attempt(() -> address[0] = exchanged.reserve(bytes));
      call.agree(() -> exchangeRuns(sizes, address[0]));
    }

    private void exchangeRuns(int[] sizes, long start) {
      long address = start;
      for (int rank = 0; rank < ranks; rank++) {
        served[rank] = new RunList(sizes[2 * rank]);
        theirs[rank] = new Region().wrapNative(address, sizes[2 * rank + 1]);
        address += theirs[rank].size();
      }
      call.after(
          group.collectives().alltoallv(regionsOf(wanted), regionsOf(served)), this::exchangeData);
    }

    private void exchangeData() {
      if (access.isWriting()) {
        call.after(
            group.collectives().alltoallv(own, theirs),
            () -> {
              call.attempt(this::writeDomain);
              end();
            });
      } else {
        call.attempt(this::readDomain);
        call.after(group.collectives().alltoallv(theirs, own), this::end);
      }
    }

    private void end() {
      call.agree(report(false), TwoPhase.this::nextRound);
    }

    private void writeDomain() {
      long address = buffer.reserve(width);
      BitSet filled = new BitSet(high());
      for (int rank = 0; rank < ranks; rank++) {
        served[rank].scatter(theirs[rank].address(), address, filled);
      }
      for (int from = filled.nextSetBit(0); from >= 0; ) {
        int to = filled.nextClearBit(from);
        file.write(domainStart + from, address + from, to - from);
        from = filled.nextSetBit(to);
      }
    }

    private void readDomain() {
      int low = Arrays.stream(served).mapToInt(RunList::low).min().orElseThrow();
      if (low < high()) {
        long address = buffer.reserve(width);
        file.readPadded(domainStart + low, address + low, high() - low);
        for (int rank = 0; rank < ranks; rank++) {
          served[rank].gather(theirs[rank].address(), address);
        }
      }
    }

    private int high() {
      return Arrays.stream(served).mapToInt(RunList::high).max().orElseThrow();
    }
  }
}
