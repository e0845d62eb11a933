package dev.rankwire.capi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.runtime.error.ErrorClass;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HandlesTest {
  private final Handles<String> groups =
      new Handles<String>("group", ErrorClass.GROUP, Abi.MPI_GROUP_NULL)
          .predefine(Abi.MPI_GROUP_EMPTY, "empty");

  @Test
  void aHandleLastsUntilEveryReferenceIsReleased() {
    int handle = groups.add("one");
    assertThat(groups.add("one")).isEqualTo(handle);
    assertThat(groups.release(handle)).isEqualTo(Abi.MPI_GROUP_NULL);
    assertThat(groups.get(handle)).isEqualTo("one");
    groups.release(handle);
    assertThatThrownBy(() -> groups.get(handle)).hasMessageContaining("freed");
    assertThat(groups.add("two")).isEqualTo(handle);
  }

  @Test
  void aPredefinedHandleOutlastsItsRelease() {
    groups.release(groups.add("empty"));
    assertThat(groups.handleOf("empty")).isEqualTo(Abi.MPI_GROUP_EMPTY);
    assertThat(groups.get(Abi.MPI_GROUP_EMPTY)).isEqualTo("empty");
  }

  @Test
  void noOtherNumberFindsAnObject() {
    List<String> names = IntStream.range(0, 100).mapToObj(Integer::toString).toList();
    assertThat(names.stream().map(groups::add).toList()).map(groups::get).isEqualTo(names);
    int ofAnotherKind = new Handles<>("operation", ErrorClass.OP, Abi.MPI_OP_NULL).add("sum");
    assertThat(List.of(0, 1, -1, Abi.MPI_GROUP_NULL, Abi.MPI_COMM_WORLD, ofAnotherKind))
        .map(groups::find)
        .containsOnlyNulls();
  }
}
