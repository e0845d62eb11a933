package dev.rankwire.pmi.protocol;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A {@link RankDump} names a call as the program does. Rules about calls use Java's names. */
public final class CallNames {
  private static final Pattern IN_C = Pattern.compile("MPIX?_(?:Comm_)?(\\w+?)(?:_c)?");

  /** A mode's letter, as in {@code Ssend}, or that of a nonblocking call. */
  private static final Pattern PREFIXED =
      Pattern.compile("([BMRS](?=send|recv|probe)|I(?!nit|nfo|nter|s_)|Send(?=recv))(\\w)(\\w*)");

  private CallNames() {}

  public static boolean isOfC(String call) {
    return IN_C.matcher(call).matches();
  }

  /**
   * As far as those rules look: {@code MPI_Ssend} is {@code sSend}, but {@code MPI_Waitall} is
   * {@code waitall}.
   */
  public static String inJava(String call) {
    Matcher inC = IN_C.matcher(call);
    if (!inC.matches()) {
      return call;
    }
    String name = inC.group(1);
    if (name.matches("(Win|File|Session)_.*")) {
      return name.replaceFirst("_", ".");
    } else if (name.matches("Init(_thread)?|Finalize")) {
      return name;
    }
    Matcher prefixed = PREFIXED.matcher(name);
    return prefixed.matches()
        ? prefixed.group(1).toLowerCase(Locale.ROOT)
            + prefixed.group(2).toUpperCase(Locale.ROOT)
            + prefixed.group(3)
        : name.toLowerCase(Locale.ROOT);
  }
}
