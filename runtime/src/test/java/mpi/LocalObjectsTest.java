package mpi;

import static mpi.ApiJob.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Datatypes, structs, groups and infos, which need no job. */
class LocalObjectsTest {
  private static final class Particle extends Struct {
    private final int kind = addByte();
    private final int id = setOffset(4).addInt();
    private final int position = addDouble(2);
    private final int nearest = addStruct(MPI.shortInt, 2);
    private final int phase = addData(MPI.FLOAT_COMPLEX);
    private final int initial = addChar();

    @Override
    protected Fields newData() {
      return new Fields();
    }

    private final class Fields extends Struct.Data {
      void fill() {
        putByte(kind, (byte) 1);
        putInt(id, 2);
        putDouble(position, 1, 3.5);
        ShortInt.Data pair = getData(MPI.shortInt, nearest, 1);
        pair.putValue((short) 4);
        pair.putIndex(5);
        FloatComplex.get(getBuffer(MPI.FLOAT_COMPLEX, phase)).putImag(6);
        putChar(initial, 'x');
      }
    }
  }

  @Test
  void aFreedKeyCanBeFreedAgainWhileItHasValues() {
    int key = Datatype.createKeyval();
    Datatype type = Datatype.createContiguous(2, MPI.INT);
    type.setAttr(key, "value");
    Datatype.freeKeyval(key);
    Datatype.freeKeyval(key);
    type.free();
    assertFails(MPI.ERR_KEYVAL, () -> Datatype.freeKeyval(key));
  }

  @Test
  void ofEquallyEvenGridsTheOneWithTheLargestSmallDimensionIsChosen() {
    int[] dims = new int[3];
    CartComm.createDims(5040, dims);
    assertThat(dims).containsExactly(21, 16, 15);
  }

  @Test
  void anAddedErrorIsRemovedTextFirstAndClassLast() {
    int errorClass = MPI.addErrorClass();
    int code = MPI.addErrorCode(errorClass);
    MPI.addErrorString(code, "no convergence");
    assertFails(MPI.ERR_ARG, () -> MPI.removeErrorCode(code));
    assertFails(MPI.ERR_ARG, () -> MPI.removeErrorClass(errorClass));
    MPI.removeErrorString(code);
    assertThat(MPI.getErrorString(code)).isEmpty();
    assertFails(MPI.ERR_ARG, () -> MPI.removeErrorClass(code));
    MPI.removeErrorCode(code);
    assertFails(MPI.ERR_ARG, () -> MPI.getErrorClass(code));
    MPI.removeErrorClass(errorClass);
    assertFails(MPI.ERR_ARG, () -> MPI.addErrorCode(errorClass));
    assertFails(MPI.ERR_ARG, () -> MPI.removeErrorString(MPI.ERR_IO));
  }

  @Test
  void anInfoDescribesTheProcessBeforeInit() {
    assertThat(Info.createEnv().get("maxprocs")).isEqualTo("1");
    assertThat(Info.createEnv().get("wdir")).isEqualTo(System.getProperty("user.dir"));
  }

  @Test
  void aStructsFieldsLieWhereItsDatatypeSays() {
    Particle particle = new Particle();
    assertThat(particle.getExtent()).isEqualTo(56);
    byte[] records = new byte[112];
    Particle.Fields second = particle.getData(records, 1);
    second.fill();
    byte[] external = new byte[(int) particle.getType().packExternalSize("external32", 1)];
    particle.getType().packExternal("external32", second.getBuffer(), 1, external, 0);
    ByteBuffer expected =
        ByteBuffer.allocate(43)
            .put((byte) 1)
            .putInt(2)
            .putDouble(0)
            .putDouble(3.5)
            .putShort((short) 0)
            .putInt(0)
            .putShort((short) 4)
            .putInt(5)
            .putFloat(0)
            .putFloat(6)
            .putChar('x');
    assertThat(ByteBuffer.wrap(external)).isEqualTo(expected.flip());
    assertThatThrownBy(particle::addInt).isInstanceOf(IllegalStateException.class);
    assertFails(MPI.ERR_UNSUPPORTED_DATAREP, () -> MPI.INT.packExternalSize("native", 1));
  }

  @Test
  void theOlderQueriesCountBaseElements() {
    Datatype resized = Datatype.createResized(Datatype.createHVector(2, 1, 24, MPI.DOUBLE), -8, 48);
    assertThat(
            List.of(
                resized.getSize(),
                resized.getLb(),
                resized.getExtent(),
                resized.getTrueLb(),
                resized.getTrueExtent()))
        .containsExactly(2, -1, 6, 0, 4);
    assertThat(
            List.of(
                MPI.DOUBLE_COMPLEX.getSize(), MPI.DOUBLE_INT.getSize(), MPI.DOUBLE_INT.getExtent()))
        .containsExactly(2, 12, 16);
    assertThat(Datatype.createContiguous(1L << 40, MPI.INT).getSize()).isEqualTo(MPI.UNDEFINED);
    assertThat(Datatype.matchSize(MPI.TYPECLASS_REAL, 16)).isSameAs(MPI.FLOAT128);
  }

  @Test
  void contentsGiveBackTheConstructorsArguments() {
    Datatype vector = Datatype.createVector(2, 3, 4, MPI.INT);
    Datatype struct =
        Datatype.createStruct(
            new int[] {1, 2}, new int[] {0, 64}, new Datatype[] {vector, MPI.CHAR});
    vector.free();
    assertThat(struct.getCombiner()).isEqualTo(Datatype.Combiner.STRUCT);
    Datatype.Contents contents = struct.getContents();
    assertThat(contents.integers()).containsExactly(2L, 1L, 2L);
    assertThat(contents.addresses()).containsExactly(0L, 64L);
    assertThat(contents.datatypes().get(1)).isSameAs(MPI.CHAR);
    assertThat(contents.datatypes().get(0).getContents())
        .isEqualTo(new Datatype.Contents(List.of(2L, 3L, 4L), List.of(), List.of(MPI.INT)));
    assertThat(MPI.INT.getCombiner()).isEqualTo(Datatype.Combiner.NAMED);
  }

  @Test
  void aDuplicateDatatypeHasTheAttributesButNotTheName() {
    Datatype type = MPI.INT.clone();
    int key = Datatype.createKeyval();
    type.setAttr(key, "value");
    type.setName("mine");
    Datatype copy = type.dup();
    type.deleteAttr(key);
    assertThat(Arrays.asList(type.getAttr(key), copy.getAttr(key), type.getName(), copy.getName()))
        .containsExactly(null, "value", "mine", "");
    copy.free();
    Datatype.freeKeyval(key);
    assertFails(MPI.ERR_KEYVAL, () -> Datatype.freeKeyval(key));
  }

  @Test
  void badDatatypesAreRefused() {
    int[] one = {1};
    int[] four = {4};
    assertFails(MPI.ERR_COUNT, () -> Datatype.createContiguous(-1, MPI.INT));
    assertFails(MPI.ERR_COUNT, () -> Datatype.createIndexed(new int[] {-1}, one, MPI.INT));
    assertFails(MPI.ERR_TYPE, () -> Datatype.createVector(1, 1, 1, null));
    assertFails(
        MPI.ERR_TYPE, () -> Datatype.createStruct(one, one, new Datatype[] {MPI.DATATYPE_NULL}));
    assertFails(MPI.ERR_TYPE, MPI.INT::free);
    assertFails(MPI.ERR_TYPE, MPI.INT::getContents);
    assertFails(MPI.ERR_TYPE, MPI.DATATYPE_NULL::commit);
    assertFails(MPI.ERR_ARG, () -> Datatype.createContiguous(Long.MAX_VALUE, MPI.INT));
    assertFails(MPI.ERR_ARG, () -> Datatype.createHIndexed(one, new int[0], MPI.INT));
    assertFails(MPI.ERR_ARG, () -> Datatype.createIndexed(null, one, MPI.INT));
    assertFails(MPI.ERR_ARG, () -> Datatype.createSubarray(four, four, one, MPI.ORDER_C, MPI.INT));
    assertFails(MPI.ERR_ARG, () -> Datatype.createSubarray(four, one, one, 9, MPI.INT));
    assertFails(
        MPI.ERR_ARG,
        () ->
            Datatype.createDarray(
                2,
                0,
                four,
                new int[] {MPI.DISTRIBUTE_BLOCK},
                one,
                new int[] {2},
                MPI.ORDER_C,
                MPI.INT));
    assertFails(MPI.ERR_ARG, () -> Datatype.matchSize(MPI.TYPECLASS_INTEGER, 3));
  }

  @Test
  void groupsKeepTheStandardsOrder() {
    Group all = new Group(new int[] {0, 1, 2, 3, 4, 5}, 4, null);
    Group down = all.rangeIncl(new int[][] {{5, 0, -2}, {4, 4, 1}});
    Group low = all.rangeExcl(new int[][] {{4, 5, 1}}).excl(new int[] {2});
    assertThat(Group.peersOf(down)).containsExactly(5, 3, 1, 4);
    assertThat(Group.peersOf(Group.union(low, down))).containsExactly(0, 1, 3, 5, 4);
    assertThat(Group.peersOf(Group.intersection(down, low))).containsExactly(3, 1);
    assertThat(Group.peersOf(Group.difference(down, low))).containsExactly(5, 4);
    assertThat(List.of(down.getRank(), low.getRank(), Group.union(MPI.GROUP_EMPTY, all).getRank()))
        .containsExactly(3, MPI.UNDEFINED, 4);
    assertThat(Group.translateRanks(down, new int[] {0, 1, MPI.PROC_NULL}, low))
        .containsExactly(MPI.UNDEFINED, 2, MPI.PROC_NULL);
    assertThat(Group.compare(Group.union(low, down), Group.union(down, low)))
        .isEqualTo(MPI.SIMILAR);
    assertThat(Group.compare(Group.difference(all, all), MPI.GROUP_EMPTY)).isEqualTo(MPI.IDENT);
    assertFails(MPI.ERR_RANK, () -> all.incl(new int[] {1, 1}));
    assertFails(MPI.ERR_RANK, () -> all.excl(new int[] {6}));
    assertFails(MPI.ERR_RANK, () -> all.rangeIncl(new int[][] {{0, Integer.MAX_VALUE, 1}}));
    assertFails(MPI.ERR_ARG, () -> all.rangeIncl(new int[][] {{0, 3, -1}}));
    low.free();
    assertFails(MPI.ERR_GROUP, low::getSize);
  }

  @Test
  void anInfoKeepsItsKeysInOrder() {
    Info info = new Info();
    info.set("b", "1");
    info.set("a", "2");
    info.set("b", "3");
    Info copy = info.clone();
    info.delete("b");
    assertThat(List.of(copy.size(), copy.getKey(0), copy.get("b"), info.getKey(0)))
        .containsExactly(2, "b", "3", "a");
    assertThat(info.get("b")).isNull();
    assertFails(MPI.ERR_INFO_NOKEY, () -> info.delete("b"));
    assertFails(MPI.ERR_INFO_KEY, () -> info.set("", "1"));
    assertFails(MPI.ERR_INFO_VALUE, () -> info.set("a", "x".repeat(MPI.MAX_INFO_VAL + 1)));
    assertFails(MPI.ERR_ARG, () -> info.getKey(1));
    assertFails(MPI.ERR_INFO, MPI.INFO_NULL::size);
  }
}
