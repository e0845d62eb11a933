package dev.rankwire.agent.ssh;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * An ssh command line, less the options that mean nothing between a job's pods.
 *
 * @param host without the user's name in front
 * @param direct whether the words are a command as they stand, and not text for a shell
 */
record SshCommandLine(String host, List<String> words, Input input, boolean direct) {
  private static final String OPTIONS_WITH_VALUE = "BDEFIJLOPQRSWbceilmopw";

  /** They ask for a tunnel or a service, so that skipping them would do something else. */
  private static final String REFUSED_OPTIONS = "DLNRWsw";

  /** What the stand-in does with its standard input, under the name that its script knows. */
  enum Input {
    PASSED_ON("input"),
    LEFT_ALONE("no-input"),
    LEFT_ALONE_IN_BACKGROUND("background");

    final String answer;

    Input(String answer) {
      this.answer = answer;
    }
  }

  /** Throws {@link IllegalArgumentException}. As in ssh, options may also follow the host. */
  static SshCommandLine parse(List<String> arguments) {
    Deque<String> rest = new ArrayDeque<>(arguments);
    boolean direct = Calls.DIRECT_OPTION.equals(rest.peek());
    if (direct) {
      rest.remove();
    }
    String flags = readFlags(rest);
    String target = rest.poll();
    if (target == null) {
      throw new IllegalArgumentException("usage: ssh [OPTION...] HOST [COMMAND...]");
    }
    flags += readFlags(rest);
    Input input = flags.contains("n") ? Input.LEFT_ALONE : Input.PASSED_ON;
    return new SshCommandLine(
        target.substring(target.lastIndexOf('@') + 1),
        List.copyOf(rest),
        flags.contains("f") ? Input.LEFT_ALONE_IN_BACKGROUND : input,
        direct);
  }

  /** Takes the options off the front, and returns the letters of those that have no value. */
  private static String readFlags(Deque<String> rest) {
    StringBuilder flags = new StringBuilder();
    while (!rest.isEmpty() && rest.element().startsWith("-")) {
      String word = rest.remove();
      if (word.equals("--")) {
        break;
      }
      for (int i = 1; i < word.length(); i++) {
        char letter = word.charAt(i);
        if (REFUSED_OPTIONS.indexOf(letter) >= 0) {
          throw new IllegalArgumentException(
              "Rankwire's stand-in only runs commands, so it has no option -" + letter);
        }
        if (OPTIONS_WITH_VALUE.indexOf(letter) >= 0) {
          if (i == word.length() - 1 && rest.poll() == null) {
            throw new IllegalArgumentException("the option -" + letter + " needs a value");
          }
          break;
        }
        flags.append(letter);
      }
    }
    return flags.toString();
  }
}
