package dev.rankwire.runtime.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.runtime.error.MpiFailure;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment.Scope;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JdkInternalsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "sun.reflect.ReflectionFactory",
        "jdk.internal.foreign.MemorySessionImpl",
        "sun.nio.ch.DirectBuffer"
      })
  void onAJdkThatLacksAClassEveryHoldIsRefusedWithAnMpiError(String absent) throws Exception {
    try (URLClassLoader loader = runtimeWithout(absent);
        Arena arena = Arena.ofConfined()) {
      Method acquire =
          loader.loadClass(ArenaHolds.class.getName()).getMethod("acquire", Scope.class);
      for (int call = 0; call < 2; call++) {
        assertThatThrownBy(() -> acquire.invoke(null, arena.scope()))
            .cause()
            .isInstanceOf(loader.loadClass(MpiFailure.class.getName()))
            .hasMessageContaining("use the JDK of Rankwire's distribution");
      }
      assertThat(acquire.invoke(null, (Object) null)).as("the hold for an array").isNull();
    }
  }

  private static URLClassLoader runtimeWithout(String absent) {
    URL[] classes = {ArenaHolds.class.getProtectionDomain().getCodeSource().getLocation()};
    return new URLClassLoader(classes, ClassLoader.getPlatformClassLoader()) {
      @Override
      protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (name.equals(absent)) {
          throw new ClassNotFoundException(name);
        }
        return super.loadClass(name, resolve);
      }
    };
  }
}
