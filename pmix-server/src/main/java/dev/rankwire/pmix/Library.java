package dev.rankwire.pmix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.kenai.jffi.CallContext;
import com.kenai.jffi.CallingConvention;
import com.kenai.jffi.Closure;
import com.kenai.jffi.ClosureManager;
import com.kenai.jffi.Invoker;
import com.kenai.jffi.Type;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntFunction;
import jnr.ffi.LibraryLoader;
import jnr.ffi.Pointer;
import jnr.ffi.Runtime;

/**
 * libpmix, its memory, and function pointers in both directions. Those go through jffi, the layer
 * below JNR-FFI, which itself would generate a class for each of their signatures at every start.
 * In texts one char is one byte.
 */
final class Library {
  private static final String NAME = "libpmix.so.2";
  private static final int MAX_CALL_ARGUMENTS = 6;

  private final Libpmix functions;
  private final Runtime runtime;

  /** A closure's code is freed when its handle is collected. */
  private final List<Closure.Handle> closures = new ArrayList<>();

  /** Throws {@link UnsatisfiedLinkError} if neither that folder nor the system has the library. */
  Library(String folder) {
    File own = new File(folder, NAME);
    functions =
        LibraryLoader.create(Libpmix.class)
            .failImmediately()
            .load(own.exists() ? own.getPath() : NAME);
    runtime = Runtime.getRuntime(functions);
  }

  Libpmix functions() {
    return functions;
  }

  /** Throws {@link IllegalStateException} unless the status is a success. */
  void check(String function, int status) {
    if (status != Pmix.SUCCESS && status != Pmix.OPERATION_SUCCEEDED) {
      throw new IllegalStateException(
          function + " failed with " + textAt(functions.PMIx_Error_string(status)));
    }
  }

  /** A C function that takes so many integers or pointers, and lives as long as this does. */
  long functionOf(int arguments, ToIntFunction<long[]> body) {
    Closure closure =
        call -> {
          long[] values = new long[arguments];
          for (int i = 0; i < arguments; i++) {
            values[i] = call.getLong(i);
          }
          try {
            call.setLongReturn(body.applyAsInt(values));
          } catch (RuntimeException | Error e) {
            // jffi would drop it, and the rank would wait for ever.
            Thread thread = Thread.currentThread();
            thread.getUncaughtExceptionHandler().uncaughtException(thread, e);
          }
        };
    Closure.Handle handle = ClosureManager.getInstance().newClosure(closure, signature(arguments));
    closures.add(handle);
    return handle.getAddress();
  }

  /** Calls a C function, if there is one. It ignores the registers that it has no use for. */
  void call(long function, long... arguments) {
    if (function != 0) {
      long[] a = Arrays.copyOf(arguments, MAX_CALL_ARGUMENTS);
      Invoker.getInstance()
          .invokeN6(signature(MAX_CALL_ARGUMENTS), function, a[0], a[1], a[2], a[3], a[4], a[5]);
    }
  }

  Pointer at(long address) {
    return Pointer.wrap(runtime, address);
  }

  /** Empty for NULL. */
  String textAt(long address) {
    return address == 0 ? "" : bytesAt(address, at(address).indexOf(0, (byte) 0));
  }

  /** An array of texts that ends with NULL, and may itself be NULL. */
  List<String> textsAt(long address) {
    List<String> texts = new ArrayList<>();
    for (long slot = address; slot != 0 && at(slot).getLongLong(0) != 0; slot += Long.BYTES) {
      texts.add(textAt(at(slot).getLongLong(0)));
    }
    return texts;
  }

  String bytesAt(long address, long length) {
    byte[] bytes = new byte[Math.toIntExact(length)];
    if (length > 0) {
      at(address).get(0, bytes, 0, bytes.length);
    }
    return new String(bytes, ISO_8859_1);
  }

  private static CallContext signature(int arguments) {
    Type[] types = new Type[arguments];
    Arrays.fill(types, Type.SINT64);
    return CallContext.getCallContext(Type.SINT64, types, CallingConvention.DEFAULT, false);
  }
}
