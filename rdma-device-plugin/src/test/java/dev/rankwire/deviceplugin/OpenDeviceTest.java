package dev.rankwire.deviceplugin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.deviceplugin.Capabilities.Known;
import dev.rankwire.deviceplugin.Capabilities.Unusable;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import jnr.ffi.Memory;
import jnr.ffi.Pointer;
import jnr.ffi.Runtime;
import org.junit.jupiter.api.Test;

/** Devices that Soft-RoCE cannot stand for. */
class OpenDeviceTest {
  private static final Runtime RUNTIME = Runtime.getSystemRuntime();
  private static final int ENOMEM = 12;
  private static final int EOPNOTSUPP = 95;

  @Test
  void aDeviceWithoutReadsOrReliableConnectionsIsUnusable() throws IOException {
    assertThat(query(0, 0)).isEqualTo(new Unusable("it serves no RDMA reads"));
    assertThat(query(16, EOPNOTSUPP)).isEqualTo(new Unusable("it has no reliable connections"));
  }

  @Test
  void aDeviceThatIsFullForNowIsUsable() throws IOException {
    assertThat(query(16, ENOMEM)).isEqualTo(new Known(500, false, false));
  }

  private static Capabilities query(int reads, int errnoOfCreateQp) throws IOException {
    Pointer object = Memory.allocateDirect(RUNTIME, 16, true);
    object.putPointer(0, object);
    InvocationHandler library =
        (_, method, arguments) ->
            switch (method.getName()) {
              case "ibv_get_device_name" -> "card";
              case "ibv_query_device" -> {
                ((Pointer) arguments[1]).putInt(108, 500);
                ((Pointer) arguments[1]).putInt(144, reads);
                yield 0;
              }
              case "ibv_create_qp" -> {
                RUNTIME.setLastError(errnoOfCreateQp);
                yield null;
              }
              default -> object;
            };
    var verbs =
        (Libibverbs)
            Proxy.newProxyInstance(
                Libibverbs.class.getClassLoader(), new Class<?>[] {Libibverbs.class}, library);
    try (OpenDevice device = OpenDevice.open(verbs, "card")) {
      return device.query();
    }
  }
}
