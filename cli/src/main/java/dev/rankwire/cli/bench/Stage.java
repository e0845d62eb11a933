package dev.rankwire.cli.bench;

import mpi.Intracomm;

/** Where a trial runs, and with what kind of message. */
record Stage(Intracomm world, int rank, int ranks, int bytes, boolean arrays) {
  Stage(Intracomm world, int bytes, boolean arrays) {
    this(world, world.getRank(), world.getSize(), bytes, arrays);
  }

  /** The rank that is furthest from rank 0: in another pod, if there is one. */
  int last() {
    return ranks - 1;
  }

  int rootIn(int round) {
    return round % ranks;
  }

  Payload blocks(int count) {
    return Payload.ofBytes(count * bytes, arrays);
  }

  Payload doubles() {
    return Payload.ofDoubles(bytes / Double.BYTES, arrays);
  }
}
