package dev.rankwire.runtime.datatype;

/** The predefined datatypes. */
public enum BasicType {
  BYTE,
  BOOLEAN,
  CHAR,
  SHORT,
  INT,
  LONG,
  FLOAT,
  DOUBLE,
  FLOAT_COMPLEX,
  DOUBLE_COMPLEX,
  FLOAT128,
  INT2,
  SHORT_INT,
  LONG_INT,
  FLOAT_INT,
  DOUBLE_INT
}
