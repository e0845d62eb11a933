package dev.rankwire.capi;

import static dev.rankwire.capi.Abi.MPI_APPNUM;
import static dev.rankwire.capi.Abi.MPI_HOST;
import static dev.rankwire.capi.Abi.MPI_IO;
import static dev.rankwire.capi.Abi.MPI_KEYVAL_INVALID;
import static dev.rankwire.capi.Abi.MPI_LASTUSEDCODE;
import static dev.rankwire.capi.Abi.MPI_TAG_UB;
import static dev.rankwire.capi.Abi.MPI_UNIVERSE_SIZE;
import static dev.rankwire.capi.Abi.MPI_WIN_BASE;
import static dev.rankwire.capi.Abi.MPI_WIN_CREATE_FLAVOR;
import static dev.rankwire.capi.Abi.MPI_WIN_DISP_UNIT;
import static dev.rankwire.capi.Abi.MPI_WIN_MODEL;
import static dev.rankwire.capi.Abi.MPI_WIN_SIZE;
import static dev.rankwire.capi.Abi.MPI_WTIME_IS_GLOBAL;

import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntConsumer;
import java.util.function.ToIntFunction;
import mpi.AttributeCallbacks;
import mpi.MPI;
import org.jspecify.annotations.Nullable;

/** The keys of attributes, whose numbers are the runtime's except for the predefined ones. */
final class AttributeKeys {
  private static final Map<Integer, Integer> PREDEFINED =
      Map.ofEntries(
          Map.entry(MPI_TAG_UB, MPI.TAG_UB),
          Map.entry(MPI_HOST, MPI.HOST),
          Map.entry(MPI_IO, MPI.IO),
          Map.entry(MPI_WTIME_IS_GLOBAL, MPI.WTIME_IS_GLOBAL),
          Map.entry(MPI_UNIVERSE_SIZE, MPI.UNIVERSE_SIZE),
          Map.entry(MPI_LASTUSEDCODE, MPI.LASTUSEDCODE),
          Map.entry(MPI_APPNUM, MPI.APPNUM),
          Map.entry(MPI_WIN_BASE, MPI.WIN_BASE),
          Map.entry(MPI_WIN_SIZE, MPI.WIN_SIZE),
          Map.entry(MPI_WIN_DISP_UNIT, MPI.WIN_DISP_UNIT),
          Map.entry(MPI_WIN_CREATE_FLAVOR, MPI.WIN_CREATE_FLAVOR),
          Map.entry(MPI_WIN_MODEL, MPI.WIN_MODEL));

  private static final Map<Integer, Functions<?>> MADE = new ConcurrentHashMap<>();

  /** A key's C callbacks. A language binding's proxy takes the callback as its first argument. */
  private static final class Functions<H> implements AttributeCallbacks<H> {
    private final Handles<H> handles;
    private final long copy;
    private final long delete;
    private final long state;
    private volatile long copyProxy;
    private volatile long deleteProxy;

    Functions(Handles<H> handles, long copy, long delete, long state) {
      this.handles = handles;
      this.copy = copy;
      this.delete = delete;
      this.state = state;
    }

    @Override
    public @Nullable Object copy(H object, int keyval, Object attribute) {
      if (copy == 0) {
        return null;
      }
      AttributeValue old = (AttributeValue) attribute;
      int handle = handles.handleOf(object);
      try (Callback callback = new Callback()) {
        long out = callback.pointerToLong(0);
        long flag = callback.pointerToInt(0);
        Callback.check(
            copyProxy == 0
                ? Callback.call(copy, handle, keyval, state, old.bits, out, flag)
                : Callback.call(
                    copyProxy, copy, handle, keyval, state, old.type, old.bits, out, flag));
        return CMemory.getInt(flag) == 0
            ? null
            : new AttributeValue(CMemory.getLong(out), old.type);
      }
    }

    @Override
    public void delete(H object, int keyval, Object attribute) {
      if (delete != 0) {
        AttributeValue old = (AttributeValue) attribute;
        int handle = handles.handleOf(object);
        Callback.check(
            deleteProxy == 0
                ? Callback.call(delete, handle, keyval, old.bits, state)
                : Callback.call(deleteProxy, delete, handle, keyval, old.type, old.bits, state));
      }
    }
  }

  private AttributeKeys() {}

  /** Fortran's number for a predefined key is one more than C's. */
  static int fromC(int keyval) {
    Integer predefined = PREDEFINED.getOrDefault(keyval, PREDEFINED.get(keyval - 1));
    if (predefined != null) {
      return predefined;
    }
    return PREDEFINED.containsValue(keyval) ? MPI.KEYVAL_INVALID : keyval;
  }

  static <H> int create(
      ToIntFunction<AttributeCallbacks<H>> creator,
      Handles<H> handles,
      long copy,
      long delete,
      long state) {
    Functions<H> functions = new Functions<>(handles, copy, delete, state);
    int keyval = creator.applyAsInt(functions);
    MADE.put(keyval, functions);
    return keyval;
  }

  static int free(IntConsumer remover, int keyval) {
    remover.accept(fromC(keyval));
    MADE.remove(keyval);
    return MPI_KEYVAL_INVALID;
  }

  static void callThrough(int keyval, long copyProxy, long deleteProxy) {
    Functions<?> functions = Objects.requireNonNull(MADE.get(keyval));
    functions.copyProxy = copyProxy;
    functions.deleteProxy = deleteProxy;
  }
}
