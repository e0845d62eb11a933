package dev.rankwire.pmi.protocol;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;

/**
 * Where one rank is, and what it waits for. It fits the text of a {@link ControlMessage}.
 *
 * @param activity changes whenever the rank moves a message
 * @param threaded whether threads other than the one described may call MPI
 * @param call the MPI call, or outside MPI the library's method, that it is in; or empty
 * @param waits its unfinished sends and receives
 * @param site the program's line, as in {@code Halo.java:41}, or empty
 */
public record RankDump(
    State state, int activity, boolean threaded, String call, List<Wait> waits, String site) {
  /** As a peer or a tag, any. */
  public static final int ANY = -1;

  /** As a peer, a process of another world. */
  public static final int REMOTE_PEER = -2;

  private static final int MAX_WAITS = 8;
  private static final int MAX_CALL_LENGTH = 60;
  private static final int MAX_SITE_LENGTH = 100;

  /** The rank reports the first three itself, and its agent the rest. */
  public enum State {
    /** Idle inside an MPI call. */
    WAITING,
    /** Inside an MPI call, and not idle. */
    CALLING,
    OUTSIDE,
    UNINITIALIZED,
    FINALIZED,
    EXITED,
    /**
     * It uses another MPI library, and its stack cannot be read. The call names the obstacle, and
     * the site is what else can be seen.
     */
    FOREIGN,
    SILENT,
    /** Its stack shows a call of another MPI library, but not whether it is idle there. */
    FOREIGN_CALLING,
    /** Its stack shows no call of its MPI library. */
    FOREIGN_OUTSIDE
  }

  /** Each has a first letter of its own, which stands for it on the wire. */
  public enum Kind {
    RECEIVE,
    SEND,
    /** A message inside a collective. */
    COLLECTIVE,
    /** Stands for those that did not fit. */
    MORE
  }

  /** {@code peer} is a rank in the world, whatever the communicator. */
  public record Wait(Kind kind, int peer, int tag) {
    private String encode() {
      return kind.name().charAt(0) + ":" + peer + ":" + tag;
    }

    private static Wait parse(String text) {
      String[] parts = text.split(":", -1);
      for (Kind kind : Kind.values()) {
        if (parts.length == 3 && parts[0].equals(kind.name().substring(0, 1))) {
          return new Wait(kind, Integer.parseInt(parts[1]), Integer.parseInt(parts[2]));
        }
      }
      throw new IllegalArgumentException(text);
    }
  }

  public RankDump {
    call = Text.oneLine(call, MAX_CALL_LENGTH).replace(' ', '_');
    site = Text.oneLine(site, MAX_SITE_LENGTH);
    waits =
        waits.size() <= MAX_WAITS
            ? List.copyOf(waits)
            : Stream.concat(
                    waits.stream().limit(MAX_WAITS - 1), Stream.of(new Wait(Kind.MORE, ANY, ANY)))
                .toList();
  }

  public static RankDump of(State state) {
    return new RankDump(state, 0, false, "", List.of(), "");
  }

  /** With its peers numbered through the whole job, in which its world starts at {@code first}. */
  public RankDump inWorldAt(int first) {
    List<Wait> shifted =
        waits.stream()
            .map(wait -> wait.peer < 0 ? wait : new Wait(wait.kind, wait.peer + first, wait.tag))
            .toList();
    return new RankDump(state, activity, threaded, call, shifted, site);
  }

  /** The last field is bracketed, because a line loses its trailing spaces. */
  public String encode() {
    String all = waits.stream().map(Wait::encode).collect(joining(","));
    return state + " " + activity + " " + threaded + " " + call + " " + all + " (" + site + ")";
  }

  /** Throws {@link ProtocolException} for anything that {@link #encode} did not write. */
  public static RankDump parse(String text) {
    String[] fields = text.split(" ", 6);
    try {
      return new RankDump(
          State.valueOf(fields[0]),
          Integer.parseInt(fields[1]),
          Boolean.parseBoolean(fields[2]),
          fields[3],
          fields[4].isEmpty()
              ? List.of()
              : Stream.of(fields[4].split(",", -1)).map(Wait::parse).toList(),
          fields[5].substring(1, fields[5].length() - 1));
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new ProtocolException("a rank's dump is malformed");
    }
  }
}
