package dev.rankwire.runtime.collective.shared;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

/** Trees of up to three levels, which take too many ranks to run. */
class ReductionOrderTest {
  @Test
  void aTreeCombinesInTheOrderOfOneMemberThatReadsAll() {
    for (int size = 17; size <= SegmentLayout.MAX_MEMBERS; size += size < 140 ? 1 : 31) {
      int members = size;
      int root = members * 2 / 3;
      assertThat(inTree(0, me -> ReductionOrder.doubling(members, me).inTree()))
          .isEqualTo(sum(ReductionOrder.doubling(members, 0).flat(Role.NOBODY), String::valueOf));
      assertThat(inTree(root, me -> ReductionOrder.binomial(members, me, root).inTree()))
          .isEqualTo(
              sum(ReductionOrder.binomial(members, 0, 0).flat(Role.NOBODY), String::valueOf));
    }
  }

  private static String inTree(int me, IntFunction<Role> roles) {
    Role role = roles.apply(me);
    if (role.sources.length == 0) {
      return String.valueOf(me);
    }
    return sum(
        role,
        source -> {
          if (source == me) {
            return String.valueOf(me);
          }
          assertThat(roles.apply(source).readers).containsExactly(me);
          return inTree(source, roles);
        });
  }

  private static String sum(Role role, IntFunction<String> operands) {
    Deque<String> stack = new ArrayDeque<>();
    for (int i = 0; i < role.sources.length; i++) {
      stack.push(operands.apply(role.sources[i]));
      for (int merge = 0; merge < role.merges[i]; merge++) {
        String right = stack.pop();
        stack.push("(" + stack.pop() + "+" + right + ")");
      }
    }
    assertThat(stack).hasSize(1);
    return stack.pop();
  }
}
