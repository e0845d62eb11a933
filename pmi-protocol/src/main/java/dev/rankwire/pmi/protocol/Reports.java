package dev.rankwire.pmi.protocol;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The distinct transports and warnings that ranks have reported, within fixed limits. */
public final class Reports {
  /** Starts a rank's warning that it could not use RDMA. It is part of the protocol. */
  public static final String RDMA_FALLBACK = "the job uses TCP, because verbs does not work here: ";

  /** The transport of ranks that use another MPI library. */
  public static final String EXTERNAL_TRANSPORT = "external";

  private static final int MAX_EACH = 16;
  private static final int MAX_TRANSPORT_LENGTH = 32;

  private final Set<String> transports = new TreeSet<>();
  private final Set<String> warnings = new LinkedHashSet<>();

  /** Returns whether it was new and within the limit. */
  public boolean addTransport(String name) {
    return transports.size() < MAX_EACH && transports.add(Text.oneLine(name, MAX_TRANSPORT_LENGTH));
  }

  /** Returns whether it was new and within the limit. */
  public boolean addWarning(String text) {
    return warnings.size() < MAX_EACH && warnings.add(Text.oneLine(text, Failure.MAX_CAUSE_LENGTH));
  }

  public List<String> transports() {
    return List.copyOf(transports);
  }

  public List<String> warnings() {
    return List.copyOf(warnings);
  }

  /** An agent puts the rank before a warning. */
  public static boolean isRdmaFallback(String warning) {
    return warning.contains(RDMA_FALLBACK);
  }
}
