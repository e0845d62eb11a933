package dev.rankwire.runtime.transport.verbs;

import dev.rankwire.runtime.testing.ThreadJob;
import dev.rankwire.runtime.transport.Transport;
import dev.rankwire.runtime.transport.TransportContext;
import dev.rankwire.runtime.transport.TransportContract;
import dev.rankwire.runtime.transport.verbs.model.ModelFabric;
import dev.rankwire.runtime.transport.verbs.model.Profile;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** The transport's contract on the model of each card, with connections and with datagrams. */
@ParameterizedClass
@CsvSource({"MLX5, 100", "MLX5, 0", "NO_SHARED_QUEUE, 100", "IGNORES_INLINE, 100"})
class ModelTransportTest extends TransportContract {
  @AutoClose private final ModelFabric fabric;

  private final String connectedPeers;

  ModelTransportTest(Profile profile, String connectedPeers) {
    this.fabric = new ModelFabric(profile, 3, 2, 1);
    this.connectedPeers = connectedPeers;
  }

  @Override
  protected Transport open(TransportContext context) {
    return VerbsTransport.forOwnGroup(context);
  }

  @Override
  protected ThreadJob job(int ranks) {
    return fabric.job(ranks).with("VERBS_CONNECTED_PEERS", connectedPeers);
  }

  @Override
  protected int manyFrames() {
    return 600;
  }
}
