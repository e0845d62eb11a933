package dev.rankwire.agent.pmix;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.agent.pmi.KeyClient;
import dev.rankwire.agent.pmi.PmiSession;
import dev.rankwire.agent.pmi.PodKeys;
import dev.rankwire.pmi.protocol.PmixMessage;
import dev.rankwire.pmi.protocol.PmixMessage.Aborted;
import dev.rankwire.pmi.protocol.PmixMessage.Committed;
import dev.rankwire.pmi.protocol.PmixMessage.DirectModex;
import dev.rankwire.pmi.protocol.PmixMessage.Fence;
import dev.rankwire.pmi.protocol.PmixMessage.Finalize;
import dev.rankwire.pmi.protocol.PmixMessage.Initialize;
import dev.rankwire.pmi.protocol.PmixMessage.LocalRank;
import dev.rankwire.pmi.protocol.PmixMessage.Lookup;
import dev.rankwire.pmi.protocol.PmixMessage.Operation;
import dev.rankwire.pmi.protocol.PmixMessage.Proc;
import dev.rankwire.pmi.protocol.PmixMessage.Publish;
import dev.rankwire.pmi.protocol.PmixMessage.Reply;
import dev.rankwire.pmi.protocol.PmixMessage.Request;
import dev.rankwire.pmi.protocol.PmixMessage.Spawn;
import dev.rankwire.pmi.protocol.PmixMessage.Status;
import dev.rankwire.pmi.protocol.PmixMessage.Unpublish;
import dev.rankwire.pmi.protocol.ProtocolException;
import dev.rankwire.pmi.protocol.SpawnRequest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Answers one pod's PMIx server, as what PMIx calls its <em>host</em>. It does no I/O. A rank's
 * progress is kept in its PMI session, so that its end is judged as any other rank's is.
 */
public final class PmixHost {
  /** How long the pod of a spawned rank 0 has to name its group, once all have initialized. */
  private static final int NAMING_SECONDS = 30;

  /** A rank of this pod. */
  public record Client(LocalRank place, PmiSession session) {}

  private final int pod;
  private final Consumer<PmixMessage> server;
  private final LongValues values;
  private final Namespaces namespaces;
  private final Fences fences;
  private final PublishedNames published;
  private final Map<String, PmiSession> sessions = new HashMap<>();
  private int spawns;

  /**
   * @param world the keys of the ranks that the job starts with
   * @param onFull hears why the job cannot go on, if the key space is full
   */
  public PmixHost(
      EventLoop loop,
      int pod,
      int pods,
      PodKeys world,
      Consumer<PmixMessage> server,
      Consumer<String> onFull) {
    this.pod = pod;
    this.server = server;
    KeyClient keys = world.job().names();
    values = new LongValues(loop, keys, pod, pods, onFull);
    namespaces = new Namespaces(values, pod, world.group().universe(), server::accept);
    fences = new Fences(values, pod, pods);
    published = new PublishedNames(loop, keys, values, pod);
  }

  /** Tells the server of a group with ranks in this pod. */
  public void add(PodKeys group, List<Client> clients) {
    for (Client client : clients) {
      sessions.put(
          keyOf(new Proc(group.group().number(), client.place().rank())), client.session());
    }
    namespaces.add(group, clients.stream().map(Client::place).toList());
  }

  /** Throws {@link ProtocolException} if a server has no such thing to say. */
  public void accept(PmixMessage message) {
    if (message instanceof Request(int id, Operation operation)) {
      answer(id, operation);
    } else if (message instanceof Committed(Proc proc, String data)) {
      values.put(keyOf(proc), data);
    } else if (message instanceof Aborted(Proc proc, int status)) {
      sessionOf(proc).abort(status);
    } else {
      throw new ProtocolException("only an agent may say " + message.getClass().getSimpleName());
    }
  }

  private void answer(int id, Operation operation) {
    switch (operation) {
      case Initialize(Proc proc) -> {
        sessionOf(proc).initializeByPmix();
        reply(id, Status.SUCCESS, "");
      }
      case Finalize(Proc proc) -> {
        sessionOf(proc).finish();
        reply(id, Status.SUCCESS, "");
      }
      case Fence fence -> namespaces.resolve(fence.procs(), () -> fence(id, fence));
      case DirectModex request -> directModex(id, request);
      case Publish request -> published.publish(request, status -> reply(id, status, ""));
      case Lookup request -> published.lookUp(request, (status, data) -> reply(id, status, data));
      case Unpublish(String name) -> published.unpublish(name, status -> reply(id, status, ""));
      case Spawn request -> spawn(id, request);
    }
  }

  private void fence(int id, Fence fence) {
    List<Integer> pods = namespaces.podsOf(fence.procs());
    if (!pods.contains(pod)) {
      reply(id, Status.NOT_FOUND, "");
      return;
    }
    PodKeys whole = fence.name().isEmpty() ? namespaces.wholeGroup(fence.procs()) : null;
    fences.enter(
        fence,
        pods,
        whole == null ? null : whole::enterBarrierAsPod,
        (context, data) -> server.accept(new Reply(id, Status.SUCCESS, context, data)));
  }

  /** What is known of a whole group reaches the server when the group is resolved. */
  private void directModex(int id, DirectModex request) {
    Proc proc = request.proc();
    if (proc.group() < 0) {
      reply(id, Status.NOT_FOUND, "");
      return;
    }
    namespaces.resolve(
        List.of(proc),
        () -> {
          List<Integer> pods = namespaces.podsOf(List.of(proc));
          if (proc.rank() == Proc.WILDCARD) {
            reply(id, Status.SUCCESS, "");
          } else if (pods.isEmpty() || pods.contains(pod)) {
            reply(id, Status.NOT_FOUND, "");
          } else {
            values.await(
                keyOf(proc),
                request.timeoutSeconds(),
                data -> reply(id, data.isEmpty() ? Status.NOT_FOUND : Status.SUCCESS, data),
                () -> reply(id, Status.TIMEOUT, ""));
          }
        });
  }

  private void spawn(int id, Spawn request) {
    String key = "spawn/" + pod + "/" + spawns++;
    Runnable refuse = () -> reply(id, Status.FAILED_TO_LAUNCH, "");
    sessionOf(request.parent())
        .spawn(
            new SpawnRequest(request.programs(), Map.of(Namespaces.SPAWN_KEY, key)),
            obstacle -> {
              if (obstacle.isEmpty()) {
                values.await(
                    key, NAMING_SECONDS, group -> spawned(id, Integer.parseInt(group)), refuse);
              } else {
                refuse.run();
              }
            });
  }

  private void spawned(int id, int group) {
    namespaces.resolve(
        List.of(new Proc(group, Proc.WILDCARD)),
        () -> server.accept(new Reply(id, Status.SUCCESS, group, "")));
  }

  private void reply(int id, Status status, String data) {
    server.accept(new Reply(id, status, 0, data));
  }

  private PmiSession sessionOf(Proc proc) {
    PmiSession session = sessions.get(keyOf(proc));
    if (session == null) {
      throw new ProtocolException("this pod has no " + keyOf(proc));
    }
    return session;
  }

  private static String keyOf(Proc proc) {
    return "rank/" + proc.group() + "/" + proc.rank();
  }
}
