package dev.rankwire.e2e;

import dev.rankwire.e2e.kueue.KueueStandIn;
import org.junit.jupiter.api.extension.AfterTestExecutionCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Supplies the {@link Cluster} and each test's {@link Sandbox} and {@link Queues}, and describes
 * the sandbox on a failure.
 */
final class ClusterExtension implements ParameterResolver, AfterTestExecutionCallback {
  private static final Namespace STORE = Namespace.create(ClusterExtension.class);

  @Override
  public ExtensionContextScope getTestInstantiationExtensionContextScope(ExtensionContext root) {
    return ExtensionContextScope.TEST_METHOD;
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    Class<?> type = parameter.getParameter().getType();
    return type == Cluster.class || type == Sandbox.class || type == Queues.class;
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    Cluster cluster =
        context
            .getRoot()
            .getStore(STORE)
            .computeIfAbsent(Cluster.class, _ -> new Cluster(), Cluster.class);
    Class<?> type = parameter.getParameter().getType();
    if (type == Cluster.class) {
      return cluster;
    }
    Sandbox sandbox =
        context
            .getStore(STORE)
            .computeIfAbsent(Sandbox.class, _ -> new Sandbox(cluster), Sandbox.class);
    if (type == Sandbox.class) {
      return sandbox;
    }
    if (!KueueStandIn.isSuperfluous(cluster.client())) {
      context
          .getRoot()
          .getStore(STORE)
          .computeIfAbsent(KueueStandIn.class, _ -> new KueueStandIn(cluster.client()));
    }
    return context.getStore(STORE).computeIfAbsent(Queues.class, _ -> new Queues(cluster, sandbox));
  }

  @Override
  public void afterTestExecution(ExtensionContext context) {
    Sandbox sandbox = context.getStore(STORE).get(Sandbox.class, Sandbox.class);
    if (sandbox != null && context.getExecutionException().isPresent()) {
      System.err.println("=== " + context.getDisplayName() + " failed\n" + sandbox.describe());
    }
  }
}
