package dev.rankwire.cli.bench;

/** How a trial's reading is reported. */
enum Unit {
  TIME("us"),
  BANDWIDTH("MB/s"),
  RATE("messages/s"),
  SHARE("%");

  private final String symbol;

  Unit(String symbol) {
    this.symbol = symbol;
  }

  String symbol() {
    return symbol;
  }

  /** A reading is in seconds for each message or call, except that a share is a fraction. */
  double of(double reading, int bytes) {
    return switch (this) {
      case TIME -> reading * 1e6;
      case BANDWIDTH -> bytes / reading / 1e6;
      case RATE -> 1 / reading;
      case SHARE -> reading * 100;
    };
  }
}
