package dev.rankwire.e2e;

/** What the examples must print. The heat figures come from a separate, serial solver. */
final class Examples {
  static final String HEAT_RESULT =
      "heat: 200 x 200 cells, 300 steps: mean 4.426834698, last change 0.080644327, matches the serial run";

  /** Few steps, for emulated processors, yet enough for the heat to cross every rank's rows. */
  static final String SMALL_HEAT = "java -cp examples.jar dev.rankwire.examples.Heat 20 40";

  static final String SMALL_HEAT_RESULT =
      "heat: 20 x 20 cells, 40 steps: mean 13.122645019, last change 0.575575851, matches the serial run";

  static final String PI_RESULT = "pi is about 3.1415926536";

  private Examples() {}
}
