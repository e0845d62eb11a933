package mpi;

import static mpi.ApiJob.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.testing.ThreadJob;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import mpi.EventHandle.Safety;
import org.junit.jupiter.api.Test;

class ToolEventTest {
  @Test
  void aToolHearsOfCommunicatorsAndDeathsUntilItIsClosed() {
    ApiJob.run(
        ThreadJob.of(2).surviving(),
        MPI.THREAD_SINGLE,
        world -> {
          List<String> heard = new ArrayList<>();
          Tool tool = new Tool(world.state().rank().registry());
          long start = tool.getTimestamp();
          for (ToolEvent event : tool.getCategory("messaging").getEvents()) {
            event
                .allocHandle()
                .registerCallback(
                    Safety.THREAD_SAFE,
                    (time, elements) ->
                        heard.add(event + Arrays.toString(elements) + (time > start)));
          }
          Intracomm copy = world.dup();
          if (world.getRank() == 1) {
            world.recv(null, 0, MPI.INT, 0, 0);
            throw new ThreadJob.Vanish();
          }
          world.send(null, 0, MPI.INT, 1, 0);
          while (world.getFailed().getSize() == 0) {}
          copy.revoke();
          tool.close();
          copy.shrink().free();
          assertThat(heard)
              .containsExactly(
                  "communicator_created[0, 2]true",
                  "peer_failed[1]true",
                  "communicator_revoked[0, 2]true");
        });
  }

  @Test
  void anEventThatNoCallbackCanTakeIsCountedAsDropped() {
    ApiJob.run(
        1,
        world -> {
          List<Object> heard = new ArrayList<>();
          Tool tool = new Tool(world.state().rank().registry());
          EventHandle handle = tool.getEvent("communicator_created").allocHandle();
          handle.setDroppedHandler(heard::add);
          handle.registerCallback(Safety.NONE, (_, _) -> heard.add("unsafe"));
          world.dup().dup().free();
          handle.registerCallback(Safety.THREAD_SAFE, (_, _) -> heard.add("higher"));
          handle.registerCallback(Safety.MPI_RESTRICTED, (_, _) -> heard.add("lowest"));
          world.dup().free();
          handle.free();
          world.dup().free();
          assertThat(heard).containsExactly(2L, "lowest");
          assertFails(Tool.ERR_INVALID_HANDLE, handle::free);
        });
  }
}
