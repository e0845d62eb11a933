package dev.rankwire.os;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.Arena;

/** The C library's loader of shared libraries. */
public final class DynamicLinker {
  private static final int RTLD_LAZY = 1;

  private static final NativeFunction DLOPEN = NativeFunction.inLibc("dlopen");
  private static final NativeFunction DLERROR = NativeFunction.inLibc("dlerror");

  private DynamicLinker() {}

  /** For a library that the JDK could not load. It drops the reason, so this tries again. */
  public static String whyNotLoaded(String library) {
    try (Arena arena = Arena.ofConfined()) {
      // A first call looks the function up, which would itself clear the reason.
      DLERROR.callOnce();
      DLOPEN.callOnce(Pointers.toCString(arena, library.getBytes(UTF_8)), RTLD_LAZY);
      long reason = DLERROR.callOnce().value();
      return reason == 0 ? library + " did not load" : Pointers.readString(reason);
    }
  }
}
