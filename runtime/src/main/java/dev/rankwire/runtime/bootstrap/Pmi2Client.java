package dev.rankwire.runtime.bootstrap;

import dev.rankwire.pmi.protocol.LinkMessage.NameOperation;
import dev.rankwire.pmi.protocol.PmiMessage;
import dev.rankwire.pmi.protocol.PmiWire;
import dev.rankwire.pmi.protocol.ProcessMapping;
import dev.rankwire.pmi.protocol.SpawnRequest;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** PMI-2, which {@code srun --mpi=pmi2} speaks. Each reply is named after its request. */
final class Pmi2Client implements PmiClient {
  private final PmiConnection connection;
  private final String job;
  private final int appNumber;

  /** {@code job} is the launcher's name for the job, which Slurm wants to hear back. */
  Pmi2Client(InheritedSocket socket, int rank, String job) {
    this.job = job;
    new PmiConnection(socket, PmiWire.V1, "")
        .require(
            PmiMessage.of("init").with("pmi_version", 2).with("pmi_subversion", 0),
            "response_to_init");
    connection = new PmiConnection(socket, PmiWire.V2, "kvs-fence-response");
    appNumber =
        require(
                PmiMessage.of("fullinit")
                    .with("pmijobid", job)
                    .with("pmirank", rank)
                    .with("threaded", "FALSE"))
            .number("appnum");
  }

  @Override
  public void put(String key, String value) {
    require(PmiMessage.of("kvs-put").with("key", key).with("value", value));
  }

  @Override
  public void fence() {
    require(PmiMessage.of("kvs-fence"));
  }

  @Override
  public @Nullable String get(String key) {
    return find(PmiMessage.of("kvs-get").with("jobid", job).with("srcid", -1).with("key", key));
  }

  @Override
  public @Nullable String mapping() {
    return attribute(ProcessMapping.KEY);
  }

  @Override
  public int appNumber() {
    return appNumber;
  }

  @Override
  public int universeSize() {
    String size = attribute("universeSize");
    return size != null && size.matches("[0-9]{1,9}") ? Integer.parseInt(size) : -1;
  }

  @Override
  public @Nullable String serviceName(NameOperation operation, String service, String port) {
    PmiMessage request =
        PmiMessage.of("name-" + operation.name().toLowerCase(Locale.ROOT)).with("name", service);
    if (operation == NameOperation.PUBLISH) {
      request = request.with("port", port);
    }
    PmiMessage reply = exchange(request.with("infokeycount", 0));
    return reply.succeeded() ? reply.fields().getOrDefault("value", port) : null;
  }

  @Override
  public String spawn(SpawnRequest request) {
    return "Slurm's PMI-2 is not used for that. Start the program with rankwire mpiexec.";
  }

  @Override
  public void abort(int status) {
    connection.send(PmiMessage.of("abort").with("isworld", "TRUE").with("msg", "status " + status));
  }

  @Override
  public void finish() {
    require(PmiMessage.of("finalize"));
  }

  private @Nullable String attribute(String key) {
    return find(PmiMessage.of("info-getjobattr").with("key", key));
  }

  private @Nullable String find(PmiMessage request) {
    PmiMessage reply = exchange(request);
    return "TRUE".equalsIgnoreCase(reply.optional("found")) ? reply.text("value") : null;
  }

  private PmiMessage require(PmiMessage request) {
    return connection.require(request, request.command() + "-response");
  }

  private PmiMessage exchange(PmiMessage request) {
    return connection.exchange(request, request.command() + "-response");
  }
}
