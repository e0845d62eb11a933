package dev.rankwire.agent.profile;

/** Builds a page. Only a pattern is markup: every value that is put into it is escaped. */
final class Html {
  private final StringBuilder page = new StringBuilder();

  /** Each {@code {}} in the pattern stands for the next value. */
  Html add(String pattern, Object... values) {
    int done = 0;
    for (Object value : values) {
      int hole = pattern.indexOf("{}", done);
      page.append(pattern, done, hole);
      escape(value instanceof Double number ? Amounts.decimal(number, 2) : value.toString());
      done = hole + 2;
    }
    page.append(pattern, done, pattern.length());
    return this;
  }

  private void escape(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if ("<>&\"'".indexOf(c) >= 0) {
        page.append("&#").append((int) c).append(';');
      } else {
        page.append(Character.isISOControl(c) ? ' ' : c);
      }
    }
  }

  @Override
  public String toString() {
    return page.toString();
  }
}
