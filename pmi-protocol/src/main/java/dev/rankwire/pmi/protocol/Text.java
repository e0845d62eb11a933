package dev.rankwire.pmi.protocol;

/** Makes text from a user's program safe to carry in a line of a log, a message or a status. */
public final class Text {
  private Text() {}

  /** Turns control characters into spaces, and cuts the text to {@code maxLength} characters. */
  public static String oneLine(String text, int maxLength) {
    boolean cut = text.length() > maxLength;
    int end = cut ? maxLength - 3 : text.length();
    if (cut && Character.isHighSurrogate(text.charAt(end - 1))) {
      end--;
    }
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < end; i++) {
      char c = text.charAt(i);
      line.append(Character.isISOControl(c) ? ' ' : c);
    }
    return cut ? line.append("...").toString() : line.toString().stripTrailing();
  }
}
