package dev.rankwire.agent.profile;

/** Runs of neighbouring ranks that a chart shows as one, so that a large job's page stays small. */
record Bands(int ranks, int width) {
  static Bands atMost(int bands, int ranks) {
    return new Bands(ranks, Math.ceilDiv(ranks, bands));
  }

  int count() {
    return Math.ceilDiv(ranks, width);
  }

  int of(int rank) {
    return rank / width;
  }

  String label(int band) {
    int first = band * width;
    int last = Math.min(ranks, first + width) - 1;
    return first == last ? Integer.toString(first) : first + "-" + last;
  }
}
