package mpi;

import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.testing.ThreadJob;
import dev.rankwire.runtime.transport.verbs.model.ModelCounter;
import dev.rankwire.runtime.transport.verbs.model.ModelFabric;
import dev.rankwire.runtime.transport.verbs.model.ModelProcess;
import dev.rankwire.runtime.transport.verbs.model.Profile;
import org.junit.jupiter.api.AutoClose;

class ModelCountsTest extends VerbsCountsContract {
  @AutoClose final ModelFabric fabric = new ModelFabric(Profile.MLX5, 2, 2, 1);

  @Override
  ThreadJob job() {
    return fabric.job(2);
  }

  @Override
  long count(Intracomm world, Counter counter) {
    ModelProcess process = fabric.process(world.getRank());
    return switch (counter) {
      case VERBS_DOORBELLS -> process.count(ModelCounter.DOORBELLS);
      case VERBS_WORK_REQUESTS -> process.count(ModelCounter.WORK_REQUESTS);
      case VERBS_RECEIVE_POSTS -> process.count(ModelCounter.RECEIVE_POSTS);
      default -> super.count(world, counter);
    };
  }
}
