package dev.rankwire.runtime.registry;

/** Whom a variable is meant for: those of the standard's nine levels that are in use. */
public enum Verbosity {
  USER_BASIC,
  USER_DETAIL,
  TUNER_BASIC,
  TUNER_DETAIL,
  MPIDEV_BASIC
}
