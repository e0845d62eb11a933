package dev.rankwire.capi;

import dev.rankwire.os.FunctionPointer;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** The one way in from C. Linking a stub takes milliseconds, so all functions share this one. */
final class Entry {
  private static long callback;

  private Entry() {}

  /**
   * Called once, by JNI.
   *
   * @param callback the C function through which Java calls the program's functions
   * @return the address of {@code int64_t entry(int32_t function, int64_t *block)}
   */
  static long open(long callback) throws ReflectiveOperationException {
    Entry.callback = callback;
    MethodType type = MethodType.methodType(long.class, int.class, long.class);
    return FunctionPointer.to(MethodHandles.lookup().findStatic(Functions.class, "call", type));
  }

  static long callback() {
    return callback;
  }
}
