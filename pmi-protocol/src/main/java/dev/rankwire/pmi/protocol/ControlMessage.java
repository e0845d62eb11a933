package dev.rankwire.pmi.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/**
 * What a Java rank and its agent exchange in addition to PMI: one line of UTF-8, a verb and then
 * its text.
 */
public record ControlMessage(Verb verb, int status, String text) {
  private static final int MAX_LINE_BYTES = 2048;

  /** What the text is. */
  public enum Verb {
    /** The name of a transport that carries this rank's messages. */
    TRANSPORT,
    /** Something that the job's owner should know. */
    WARNING,
    /** Why the job must end with {@code status}. The rank then waits to be killed. */
    ABORT,
    /** Nothing. The rank is through MPI's start, so the others can do without it from now on. */
    JOINED,
    /** Nothing. The rank watches for a request to terminate, so it can save its work first. */
    WATCHES_TERMINATION,
    /** Why the rank is about to exit with {@code status}, in a job that can go on without it. */
    CRASH,
    /** The agent's question numbered {@code status}, and the rank's {@link RankDump} in reply. */
    WHERE,
    /** Nothing. The agent sends it back, after all that it has said so far. */
    ECHO,
    /** From the agent: how the rank numbered {@code status} died, in a job that goes on. */
    LOST,
    /** From the agent: the port of a spawn, a space, and how the first of its ranks was lost. */
    CHILD_LOST,
    /** From the agent: an {@link Inspection}. */
    INSPECT
  }

  public ControlMessage {
    text = Text.oneLine(text, Failure.MAX_CAUSE_LENGTH);
  }

  public byte[] encode() {
    return (verb.name() + " " + status + " " + text + "\n").getBytes(UTF_8);
  }

  /** The next message, or null at a clean end. Throws {@link ProtocolException} on bad bytes. */
  public static @Nullable ControlMessage read(ByteSource source) {
    byte[] line = source.nextLine(MAX_LINE_BYTES);
    if (line == null) {
      return null;
    }
    String[] parts = new String(line, UTF_8).split(" ", 3);
    if (parts.length < 3) {
      throw new ProtocolException("a control message needs a verb, a status and a text");
    }
    try {
      return new ControlMessage(Verb.valueOf(parts[0]), Integer.parseInt(parts[1]), parts[2]);
    } catch (IllegalArgumentException e) {
      throw new ProtocolException("a control message has an unknown verb or a bad status");
    }
  }
}
