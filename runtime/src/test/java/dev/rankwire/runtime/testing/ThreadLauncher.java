package dev.rankwire.runtime.testing;

import dev.rankwire.pmi.protocol.LinkMessage.Name;
import dev.rankwire.pmi.protocol.LinkMessage.NameOperation;
import dev.rankwire.pmi.protocol.NameService;
import dev.rankwire.pmi.protocol.SpawnRequest;
import java.util.UUID;
import java.util.function.Function;

/** What the process groups of one job of threads share: pods, service names, and who spawns. */
final class ThreadLauncher {
  private final String job = UUID.randomUUID().toString();
  private final NameService names = new NameService();
  private volatile Function<SpawnRequest, String> spawner = _ -> "this job cannot spawn";

  String podName(int pod) {
    return job + "/" + pod;
  }

  void onSpawn(Function<SpawnRequest, String> action) {
    spawner = action;
  }

  String spawn(SpawnRequest request) {
    return spawner.apply(request);
  }

  synchronized String serviceName(NameOperation operation, String service, String port) {
    return names.answer(new Name(0, operation, service, port)).value();
  }
}
