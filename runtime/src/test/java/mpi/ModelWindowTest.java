package mpi;

import dev.rankwire.runtime.testing.ThreadJob;
import dev.rankwire.runtime.transport.verbs.model.ModelFabric;
import dev.rankwire.runtime.transport.verbs.model.Profile;
import dev.rankwire.runtime.window.RmaPath;
import mpi.IntWindow.Kind;
import org.junit.jupiter.api.AutoClose;

/** Windows over verbs on the model of a device, with the pods of {@link VerbsWindowTest}. */
class ModelWindowTest extends WindowContract {
  @AutoClose final ModelFabric fabric = new ModelFabric(Profile.MLX5, 2, 2, 1);

  private final VerbsWindowTest onSoftRoce = new VerbsWindowTest();

  @Override
  ThreadJob job() {
    return fabric.attach(onSoftRoce.job());
  }

  @Override
  RmaPath routeOf(Kind kind, int origin, int target) {
    return onSoftRoce.routeOf(kind, origin, target);
  }

  @Override
  int effort() {
    return 1;
  }
}
