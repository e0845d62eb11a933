package dev.rankwire.runtime.rank;

import dev.rankwire.pmi.protocol.Reports;
import dev.rankwire.runtime.bootstrap.Bootstrap;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.registry.Setting;
import dev.rankwire.runtime.transport.Transport;
import dev.rankwire.runtime.transport.TransportContext;
import dev.rankwire.runtime.transport.TransportException;
import dev.rankwire.runtime.transport.tcp.TcpTransport;
import dev.rankwire.runtime.transport.verbs.VerbsTransport;
import org.jspecify.annotations.Nullable;

/**
 * Brings all ranks to the same transport between pods: verbs if it works for every one of them, and
 * otherwise TCP, where that is allowed.
 */
final class FabricSelection {
  private static final String WORKS_PREFIX = "rankwire-verbs-works-";
  private static final String VERDICT = "rankwire-verbs-verdict-";
  private static final String YES = "yes";
  private static final String NO = "no";

  private final TransportContext context;
  private final Bootstrap bootstrap;

  FabricSelection(TransportContext context) {
    this.context = context;
    this.bootstrap = context.bootstrap();
  }

  /** Collective. It ends after a fence, so all addresses can be read. */
  Transport open() {
    Registry registry = context.registry();
    String mode = registry.text(Setting.RDMA_MODE);
    boolean verbs = allowsVerbs(registry);
    boolean tcp = allowsTcp(registry);
    if (!verbs && !tcp) {
      throw new TransportException(
          "no transport is left to reach other pods: RDMA is "
              + mode
              + " and RANKWIRE_TRANSPORTS is "
              + registry.variable(Setting.TRANSPORTS.variable()));
    }
    Transport chosen = null;
    if (verbs) {
      chosen = tcp ? verbsIfAllAgree() : verbsOrFail();
    }
    if (chosen == null) {
      chosen = new TcpTransport(context);
      bootstrap.fence();
    }
    return chosen;
  }

  static boolean allowsVerbs(Registry registry) {
    return registry.lists(Setting.TRANSPORTS, "verbs")
        && !registry.text(Setting.RDMA_MODE).equals("Disabled");
  }

  static boolean allowsTcp(Registry registry) {
    return registry.lists(Setting.TRANSPORTS, "tcp")
        && !registry.text(Setting.RDMA_MODE).equals("Required");
  }

  private Transport verbsOrFail() {
    Transport verbs = VerbsTransport.forOwnGroup(context);
    try {
      bootstrap.fence();
      verbs.verify();
      return verbs;
    } catch (RuntimeException e) {
      verbs.close();
      throw e;
    }
  }

  private @Nullable Transport verbsIfAllAgree() {
    Transport verbs = null;
    String failure = null;
    try {
      verbs = VerbsTransport.forOwnGroup(context);
    } catch (TransportException e) {
      failure = String.valueOf(e.getMessage());
    }
    if (allAgree("open", failure) && verbs != null) {
      try {
        verbs.verify();
      } catch (TransportException e) {
        failure = String.valueOf(e.getMessage());
      }
      if (allAgree("route", failure)) {
        return verbs;
      }
    }
    if (verbs != null) {
      verbs.close();
    }
    return null;
  }

  /**
   * Whether the check has failed on no rank. Rank 0 counts the votes, so the job makes a linear
   * number of requests, and the first rank that failed reports why.
   */
  private boolean allAgree(String check, @Nullable String failure) {
    String votePrefix = WORKS_PREFIX + check + "-";
    bootstrap.put(votePrefix + bootstrap.rank(), failure == null ? YES : NO);
    bootstrap.fence();
    if (bootstrap.rank() == 0) {
      int firstFailed = 0;
      while (firstFailed < bootstrap.size()
          && YES.equals(bootstrap.get(votePrefix + firstFailed))) {
        firstFailed++;
      }
      bootstrap.put(VERDICT + check, firstFailed == bootstrap.size() ? YES : "rank" + firstFailed);
    }
    bootstrap.fence();
    String verdict = bootstrap.get(VERDICT + check);
    // Only a job that was told to expect RDMA is warned: most machines have none.
    if (("rank" + bootstrap.rank()).equals(verdict)
        && context.registry().isSet(Setting.RDMA_MODE)) {
      bootstrap.reportWarning(Reports.RDMA_FALLBACK + failure);
    }
    return YES.equals(verdict);
  }
}
