package dev.rankwire.runtime.reduction;

/** The predefined operations. */
public enum Operator {
  MAX,
  MIN,
  SUM,
  PROD,
  LAND,
  BAND,
  LOR,
  BOR,
  LXOR,
  BXOR,
  MINLOC,
  MAXLOC,
  REPLACE,
  NO_OP,
  EXACT_SUM;

  boolean fits(Operand.Family family) {
    return switch (this) {
      case MAX, MIN -> family == Operand.Family.INTEGER || family == Operand.Family.REAL;
      case SUM, PROD -> family != Operand.Family.LOGICAL && family != Operand.Family.PAIR;
      case LAND, BAND, LOR, BOR, LXOR, BXOR ->
          family == Operand.Family.INTEGER || family == Operand.Family.LOGICAL;
      case MINLOC, MAXLOC -> family == Operand.Family.PAIR;
      case REPLACE, NO_OP, EXACT_SUM -> false;
    };
  }
}
