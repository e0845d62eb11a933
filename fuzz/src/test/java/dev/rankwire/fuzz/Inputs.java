package dev.rankwire.fuzz;

import dev.rankwire.pmi.protocol.ByteSource;
import dev.rankwire.runtime.bootstrap.Bootstrap;
import java.io.ByteArrayInputStream;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Map;

/** What several targets need around their bytes. */
public final class Inputs {
  private Inputs() {}

  public static ByteSource sourceOf(byte[] data) {
    return new ByteArrayInputStream(data)::read;
  }

  /** Rank 0 of a job whose other ranks exist only as the fuzzer's bytes. */
  public static Bootstrap firstRankOf(int size) {
    Map<Object, Object> keys = new HashMap<>();
    return stub(
        Bootstrap.class,
        (name, arguments) ->
            switch (name) {
              case "size" -> size;
              case "rank", "podOf" -> 0;
              case "put" -> keys.put(arguments[0], arguments[1]);
              case "get" -> keys.get(arguments[0]);
              default -> null;
            });
  }

  /** Answers a call by the method's name. */
  public interface Answers {
    Object to(String method, Object[] arguments);
  }

  /** A neighbour of the code under test, of which a target needs only a few methods. */
  public static <T> T stub(Class<T> type, Answers answers) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) ->
                method.isDefault()
                    ? InvocationHandler.invokeDefault(proxy, method, arguments)
                    : answers.to(method.getName(), arguments)));
  }
}
