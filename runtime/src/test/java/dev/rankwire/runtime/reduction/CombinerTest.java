package dev.rankwire.runtime.reduction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Element;
import dev.rankwire.runtime.memory.Region;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class CombinerTest {
  private final Combiner combiner = new Combiner();

  @ParameterizedTest
  @EnumSource
  void everyOperationMatchesTheModel(Storage storage) {
    Random random = new Random(storage.name().hashCode());
    for (SerialModel model : SerialModel.all()) {
      for (int aliasing = 0; aliasing < 3; aliasing++) {
        int items = random.nextInt(4) == 0 ? 9000 / model.operand().bytes() : random.nextInt(40);
        byte[] a = model.random(random, items);
        byte[] b = model.random(random, items);
        Region left = Storage.any(random).hold(a, model.element());
        Region right = storage.hold(b, model.element());
        Region[] outputs = {left, right, storage.hold(new byte[a.length], model.element())};
        Region out = outputs[aliasing];

        combiner.combine(model.reduction(), left, 0, right, 0, out, 0, a.length);

        assertThat(Storage.content(out)).as("%s", model).isEqualTo(model.combine(a, b));
        assertThat(Storage.content(out == left ? right : left)).isEqualTo(out == left ? b : a);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "MINLOC, NaN, 1, NaN, 7",
    "MAXLOC, 1, NaN, NaN, 3",
    "MAXLOC, 0.0, -0.0, -0.0, 3",
    "MINLOC, 2, 2, 2, 3"
  })
  void locationsPreferNaNAndThenTheLowerIndex(
      Operator operator, double at7, double at3, double value, int index) {
    byte[] inOut = pair(at3, 3);
    combiner.combine(
        Reduction.of(operator, Operand.DOUBLE_INT), Region.of(pair(at7, 7)), Region.of(inOut));
    assertThat(inOut).isEqualTo(pair(value, index));
  }

  @Test
  void operandsMayStraddleTheElementsOfAnArray() {
    SerialModel model = new SerialModel(Operator.SUM, Operand.LONG);
    byte[] addends = model.random(new Random(8), 4);
    Region unaligned = Region.of(new long[5]).slice(3, addends.length);
    Region.of(addends).copyTo(0, unaligned, 0, addends.length);

    combiner.combine(model.reduction(), Storage.ARRAY.hold(addends, model.element()), unaligned);

    assertThat(Storage.content(unaligned)).isEqualTo(model.combine(addends, addends));
  }

  private static byte[] pair(double value, int index) {
    ByteBuffer pair = ByteBuffer.allocate(12).order(ByteOrder.nativeOrder());
    return pair.putDouble(value).putInt(index).array();
  }

  @Test
  void anUnsupportedTypeIsRefusedWithTheSupportedOnes() {
    assertThatThrownBy(() -> Reduction.of(Operator.EXACT_SUM, Operand.FLOAT))
        .hasMessage("EXACT_SUM does not apply to FLOAT; it applies to DOUBLE")
        .isInstanceOfSatisfying(
            MpiFailure.class, failure -> assertThat(failure.errorClass()).isEqualTo(ErrorClass.OP));
    assertThatThrownBy(() -> Reduction.of(Operator.BAND, Operand.DOUBLE))
        .hasMessageStartingWith("BAND does not apply to DOUBLE");
    assertThatThrownBy(() -> Reduction.of(Operator.REPLACE, Operand.INT))
        .hasMessageContaining("one-sided");
  }

  /** Bytes and shorts are combined as longs, of which the last may be only partly theirs. */
  @ParameterizedTest
  @EnumSource(names = {"BYTE", "SHORT", "CHAR"})
  void narrowValuesAtTheirLimitsChangeNeitherEachOtherNorWhatFollows(Operand operand) {
    Random random = new Random(5);
    byte[] limits = {0, 1, 127, -128, -127, -1};
    for (Operator operator : List.of(Operator.MAX, Operator.MIN, Operator.LAND, Operator.LXOR)) {
      SerialModel model = new SerialModel(operator, operand);
      byte[] a = new byte[8000];
      byte[] b = new byte[a.length];
      for (int i = 0; i < a.length; i++) {
        a[i] = limits[random.nextInt(limits.length)];
        b[i] = limits[random.nextInt(limits.length)];
      }
      int used = a.length - 6;
      byte[] expected = b.clone();
      System.arraycopy(model.combine(a, b), 0, expected, 0, used);
      Region inOut = Storage.ARRAY.hold(b, Element.LONG);

      combiner.combine(
          model.reduction(), Storage.ARRAY.hold(a, Element.LONG), 0, inOut, 0, inOut, 0, used);

      assertThat(Storage.content(inOut)).as("%s", model).isEqualTo(expected);
    }
  }
}
