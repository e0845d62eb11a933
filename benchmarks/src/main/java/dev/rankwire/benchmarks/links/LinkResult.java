package dev.rankwire.benchmarks.links;

/**
 * One port of the node of rank {@code from}, against the node of rank {@code to}.
 *
 * @param micros the latency one way
 * @param failure empty if the link works
 */
record LinkResult(int from, String port, int to, double micros, double gbps, String failure) {
  LinkResult {
    failure = failure.replaceAll("\\p{Cntrl}", " ");
  }

  boolean works() {
    return failure.isEmpty();
  }

  String encode() {
    return from + "\t" + port + "\t" + to + "\t" + micros + "\t" + gbps + "\t" + failure;
  }

  static LinkResult decode(String line) {
    String[] parts = line.split("\t", -1);
    return new LinkResult(
        Integer.parseInt(parts[0]),
        parts[1],
        Integer.parseInt(parts[2]),
        Double.parseDouble(parts[3]),
        Double.parseDouble(parts[4]),
        parts[5]);
  }
}
