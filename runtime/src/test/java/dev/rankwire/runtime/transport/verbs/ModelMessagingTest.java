package dev.rankwire.runtime.transport.verbs;

import dev.rankwire.runtime.messaging.MessagingContract;
import dev.rankwire.runtime.testing.ThreadJob;
import dev.rankwire.runtime.transport.verbs.model.ModelFabric;
import dev.rankwire.runtime.transport.verbs.model.Profile;
import org.junit.jupiter.api.AutoClose;

class ModelMessagingTest extends MessagingContract {
  @AutoClose final ModelFabric fabric = new ModelFabric(Profile.MLX5, 2, 2, 1);

  @Override
  protected ThreadJob job(int ranks) {
    return fabric.job(ranks);
  }
}
