package dev.rankwire.runtime.bootstrap;

import dev.rankwire.pmi.protocol.LinkMessage.NameOperation;
import dev.rankwire.pmi.protocol.SpawnRequest;
import org.jspecify.annotations.Nullable;

/** What a {@link Bootstrap} asks of its launcher, in one version of PMI. */
sealed interface PmiClient permits Pmi1Client, Pmi2Client {
  void put(String key, String value);

  void fence();

  @Nullable String get(String key);

  /** Which ranks share a node, if the launcher says. */
  @Nullable String mapping();

  /** Negative if the launcher does not say. */
  int appNumber();

  /** Negative if the launcher does not say. */
  int universeSize();

  @Nullable String serviceName(NameOperation operation, String service, String port);

  String spawn(SpawnRequest request);

  /** Gets no reply, and may be sent while another request is open. */
  void abort(int status);

  void finish();
}
