package mpi;

import static mpi.ApiJob.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.registry.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import mpi.ToolVariable.Binding;
import mpi.ToolVariable.Verbosity;
import org.junit.jupiter.api.Test;

/** The tool interface with no rank, as before Init. */
class ToolTest {
  private final Registry registry = new Registry(Map.of("RANKWIRE_EAGER_LIMIT", "2KiB"));
  private final Tool tool = new Tool(registry);

  private ControlHandle control(String name) {
    return tool.getControlVariable(name).allocHandle();
  }

  @Test
  void everyVariableIsFoundByNameByIndexAndInOneCategory() {
    List<ToolVariable> listed = new ArrayList<>();
    for (ToolCategory category : tool.getCategories()) {
      assertThat(tool.getCategory(category.getName())).isSameAs(category);
      assertThat(tool.getCategory(category.getIndex())).isSameAs(category);
      assertThat(category.getDescription()).endsWith(".");
      for (ControlVariable variable : category.getControlVariables()) {
        assertThat(tool.getControlVariable(variable.getName())).isSameAs(variable);
        assertThat(tool.getControlVariable(variable.getIndex())).isSameAs(variable);
        listed.add(variable);
      }
      for (PerformanceVariable variable : category.getPerformanceVariables()) {
        assertThat(tool.getPerformanceVariable(variable.getName())).isSameAs(variable);
        assertThat(tool.getPerformanceVariable(variable.getIndex())).isSameAs(variable);
        assertThat(variable.getKind().name()).isEqualTo(variable.counter().kind().name());
        listed.add(variable);
      }
    }
    assertThat(listed)
        .hasSize(Setting.values().length + 1 + Counter.values().length)
        .allSatisfy(variable -> assertThat(variable.getVerbosity()).isNotNull())
        .allSatisfy(variable -> assertThat(variable.getDescription()).isNotBlank());
    assertThat(tool.getCategory("transports").getCategories())
        .map(ToolCategory::getName)
        .containsExactly("self", "shm", "tcp", "verbs");
  }

  @Test
  void variablesDescribeThemselves() {
    ControlVariable limit = tool.getControlVariable("eager_limit");
    assertThat(limit.getScope()).isEqualTo(ControlVariable.Scope.LOCAL);
    assertThat(limit.getVerbosity()).isEqualTo(Verbosity.TUNER_BASIC);
    assertThat(limit.getDatatype()).isSameAs(MPI.LONG);
    assertThat(limit.getEnumeration()).isNull();
    assertThat(limit.isWritableAfterInit()).isTrue();
    assertThat(tool.getControlVariable("check").getScope()).isEqualTo(ControlVariable.Scope.ALL_EQ);
    ControlVariable algorithms = tool.getControlVariable("comm_collective_algorithms");
    assertThat(algorithms.getScope()).isEqualTo(ControlVariable.Scope.GROUP_EQ);
    assertThat(algorithms.getBinding()).isEqualTo(Binding.COMMUNICATOR);
    assertThat(tool.getPerformanceVariable("window_rdma_bytes").getBinding())
        .isEqualTo(Binding.WINDOW);
  }

  @Test
  void namesDoNotDependOnTheSettings() {
    Tool other =
        new Tool(new Registry(Map.of("RANKWIRE_TRANSPORTS", "tcp", "RANKWIRE_ADDRESS", "::1")));
    assertThat(other.getControlVariables()).hasToString(tool.getControlVariables().toString());
    assertThat(other.getPerformanceVariables())
        .hasToString(tool.getPerformanceVariables().toString());
    assertThat(other.getCategoryStamp()).isEqualTo(tool.getCategoryStamp());
    assertThat(other.getControlVariable("address").allocHandle().readString()).isEqualTo("::1");
    assertThat(control("address").readString()).isEmpty();
  }

  @Test
  void everySettingAcceptsWhatItReadsAs() {
    for (ControlVariable variable : tool.getControlVariables()) {
      if (variable.getBinding() == Binding.NO_OBJECT) {
        ControlHandle handle = variable.allocHandle();
        String value = handle.readString();
        handle.write(value);
        assertThat(handle.readString()).as(variable.getName()).isEqualTo(value);
      }
    }
  }

  @Test
  void valuesAreReadAndWrittenByType() {
    assertThat(control("eager_limit").readLong()).isEqualTo(2048);
    control("eager_limit").write("64KiB");
    assertThat(registry.number(Setting.EAGER_LIMIT)).isEqualTo(65536);
    control("eager_limit").write("");
    assertThat(control("eager_limit").readLong()).isEqualTo(1 << 30);

    control("check").write(true);
    assertThat(control("check").readBoolean()).isTrue();
    assertThat(registry.isSet(Setting.CHECK)).isTrue();

    ToolEnumeration waits = tool.getControlVariable("wait").getEnumeration();
    assertThat(waits.getItems()).containsExactly("auto", "spin", "yield", "sleep");
    control("wait").write(waits.getValue("yield"));
    assertThat(control("wait").readString()).isEqualTo("yield");
    assertThat(waits.getItem(control("wait").readLong())).isEqualTo("yield");
  }

  @Test
  void aRefusedWriteChangesNothing() {
    assertThat(assertFails(Tool.ERR_INVALID, () -> control("eager_limit").write(-1)))
        .hasMessageContainingAll("MPI_T_ERR_INVALID", "eager_limit", "a size");
    assertFails(Tool.ERR_INVALID, () -> control("eager_limit").write(true));
    assertFails(Tool.ERR_INVALID, () -> control("eager_limit").write(null));
    assertFails(Tool.ERR_INVALID, () -> control("address").readLong());
    assertFails(Tool.ERR_INVALID, () -> control("collective_algorithms").write("allreduce:rnig"));
    assertFails(Tool.ERR_INVALID_ITEM, () -> control("wait").write(4));
    registry.seal();
    assertFails(Tool.ERR_CVAR_SET_NEVER, () -> control("wait").write("spin"));
    assertThat(control("eager_limit").readLong()).isEqualTo(2048);
    assertThat(control("wait").readString()).isEqualTo("auto");
    assertThat(control("collective_algorithms").readString()).isEmpty();
  }

  @Test
  void misuseHasItsErrorClass() {
    PerformanceSession session = tool.createSession();
    assertFails(Tool.ERR_INVALID_NAME, () -> tool.getControlVariable("eager_sends"));
    assertFails(Tool.ERR_INVALID_NAME, () -> tool.getCategory(null));
    assertFails(Tool.ERR_INVALID_INDEX, () -> tool.getPerformanceVariable(-1));
    assertFails(Tool.ERR_INVALID_INDEX, () -> tool.getCategory(tool.getCategories().size()));
    assertFails(Tool.ERR_INVALID, () -> session.allocHandle("comm_sends"));
    assertFails(Tool.ERR_INVALID, () -> session.allocHandle("comm_sends", new Intracomm()));
    assertFails(Tool.ERR_INVALID, () -> control("comm_collective_algorithms"));

    PerformanceHandle level = session.allocHandle("posted_queue");
    assertThat(level.read()).isZero();
    assertFails(Tool.ERR_PVAR_NO_STARTSTOP, level::start);
    assertFails(Tool.ERR_PVAR_NO_STARTSTOP, level::stop);
    assertFails(Tool.ERR_PVAR_NO_WRITE, level::readReset);
    assertFails(Tool.ERR_PVAR_NO_WRITE, () -> level.write(1));
    level.free();
    assertFails(Tool.ERR_INVALID_HANDLE, level::read);

    PerformanceHandle sends = session.allocHandle("eager_sends");
    session.free();
    assertFails(Tool.ERR_INVALID_SESSION, sends::read);
    assertFails(Tool.ERR_INVALID_SESSION, session::startAll);

    ControlHandle limit = control("eager_limit");
    limit.free();
    assertFails(Tool.ERR_INVALID_HANDLE, limit::readLong);
  }

  @Test
  void closingOneToolLeavesAnotherOpenAndItsWritesInForce() {
    Tool other = new Tool(registry);
    ControlHandle limit = control("eager_limit");
    limit.write(7);
    tool.close();
    tool.close();
    assertFails(Tool.ERR_NOT_INITIALIZED, limit::readLong);
    assertFails(Tool.ERR_NOT_INITIALIZED, tool::createSession);
    assertFails(Tool.ERR_NOT_INITIALIZED, tool::getCategories);
    assertThat(other.getControlVariable("eager_limit").allocHandle().readLong()).isEqualTo(7);
  }

  @Test
  void sessionsDoNotDisturbEachOther() {
    PerformanceSession session = tool.createSession();
    PerformanceHandle first = session.allocHandle("eager_sends");
    PerformanceHandle second = tool.createSession().allocHandle("eager_sends");
    session.allocHandle("posted_queue");
    registry.add(Counter.SHM_EAGER_SENDS, 1);
    session.startAll();
    registry.add(Counter.SHM_EAGER_SENDS, 2);
    first.start();
    second.start();
    registry.add(Counter.TCP_EAGER_SENDS, 4);
    assertThat(first.readReset()).isEqualTo(6);
    registry.add(Counter.SHM_EAGER_SENDS, 8);
    session.stopAll();
    registry.add(Counter.SHM_EAGER_SENDS, 16);
    assertThat(first.read()).isEqualTo(8);
    first.write(100);
    first.start();
    registry.add(Counter.SHM_EAGER_SENDS, 32);
    assertThat(first.read()).isEqualTo(132);
    session.resetAll();
    assertThat(first.read()).isZero();
    assertThat(second.read()).isEqualTo(60);
  }

  @Test
  void theClockIsWantedOnlyWhileATimerIsStarted() {
    PerformanceHandle first = tool.createSession().allocHandle("wait_nanos");
    PerformanceHandle second = tool.createSession().allocHandle("wait_nanos");
    assertThat(registry.timing().isWanted()).isFalse();
    first.start();
    first.start();
    second.start();
    first.free();
    assertThat(registry.timing().isWanted()).isTrue();
    tool.close();
    assertThat(registry.timing().isWanted()).isFalse();
  }
}
