package dev.rankwire.runtime.rank;

import dev.rankwire.pmi.protocol.ControlMessage;
import dev.rankwire.pmi.protocol.Survival;
import dev.rankwire.runtime.bootstrap.Bootstrap;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.messaging.Communicator;
import dev.rankwire.runtime.messaging.Messenger;
import dev.rankwire.runtime.messaging.progress.BlockingCalls;
import dev.rankwire.runtime.messaging.progress.Progress;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.registry.Setting;
import dev.rankwire.runtime.transport.TransportException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Executors;

/** One rank of a job. It shares no state with any other, so one JVM can run many. */
public final class Rank {
  private final Bootstrap bootstrap;
  private final Registry registry;
  private final Transports transports;
  private final Messenger messenger;
  private final Progress progress;
  private final Communicator world;
  private final Communicator self;
  private final Set<Runnable> atEnd = new HashSet<>();
  private final long initStartNanos = System.nanoTime();

  /**
   * Joins the job, which blocks until all its ranks do.
   *
   * @param concurrent whether several threads may be inside MPI calls at once
   * @throws MpiFailure if a transport that the job needs cannot work
   */
  public Rank(Bootstrap bootstrap, Registry registry, boolean concurrent) {
    this.bootstrap = bootstrap;
    this.registry = registry;
    registry.seal();
    boolean background = registry.flag(Setting.PROGRESS_THREAD);
    transports = new Transports(bootstrap);
    messenger = new Messenger(bootstrap, transports, registry);
    boolean survives = registry.variable(Survival.VARIABLE).equals(Survival.CONTINUE);
    FailureDetector detector = survives ? new FailureDetector(transports) : null;
    progress =
        new Progress(
            messenger,
            detector == null ? transports : detector,
            Oversubscription.idleStrategyFor(bootstrap, registry),
            registry,
            concurrent || background);
    bootstrap.listen(
        ControlMessage.Verb.WHERE,
        new MessageQueueDump(bootstrap, progress, messenger.matchQueries(), concurrent));
    int[] everyone = new int[bootstrap.size()];
    for (int peer = 0; peer < everyone.length; peer++) {
      everyone[peer] = peer;
    }
    world = predefined(messenger, bootstrap.rank(), everyone, Messenger.WORLD_CONTEXT);
    self = predefined(messenger, 0, new int[] {bootstrap.rank()}, Messenger.SELF_CONTEXT);
    try {
      SettingsCheck.publish(bootstrap, registry);
      transports.open(registry, messenger.sink());
      SettingsCheck.verify(bootstrap, registry);
    } catch (MpiFailure e) {
      transports.close();
      throw e;
    } catch (TransportException e) {
      transports.close();
      throw new MpiFailure(ErrorClass.OTHER, String.valueOf(e.getMessage()), e);
    }
    if (detector != null) {
      detector.start(bootstrap, messenger.peerFailures());
    }
    if (background) {
      progress.async().startThread();
    }
  }

  public Bootstrap bootstrap() {
    return bootstrap;
  }

  /**
   * The {@link System#nanoTime} at which it began to join the job. No rank had finished joining by
   * then.
   */
  public long initStartNanos() {
    return initStartNanos;
  }

  public Registry registry() {
    return registry;
  }

  public Messenger messenger() {
    return messenger;
  }

  public Progress progress() {
    return progress;
  }

  /** The random number that names this rank's process group. It is never zero. */
  public long groupName() {
    return transports.context().secret().group();
  }

  /** An order of peers that all processes agree on. */
  public boolean isBefore(int peer, int other) {
    return transports.context().isBefore(peer, other);
  }

  /** A number for a peer that all processes agree on. */
  public long nameOf(int peer) {
    return transports.context().nameOf(peer);
  }

  /** For adding the processes of other groups as peers. It needs the lock. */
  public RemoteGroupTransports remoteGroupTransports() {
    return transports.remoteGroupTransports();
  }

  public Communicator world() {
    return world;
  }

  public Communicator self() {
    return self;
  }

  /**
   * Leaves the job once all ranks have called this. Until then it goes on polling, because they may
   * still need this rank, for a send whose request was freed, say. It takes the lock itself.
   */
  public void finish() {
    progress.async().stopThread();
    progress.enter();
    try {
      transports.stopReporting();
      new BlockingCalls(progress)
          .run(ErrorClass.OTHER, "cannot finalize", Executors.callable(bootstrap::fence, true));
      release();
    } finally {
      progress.exit();
    }
    bootstrap.finish();
  }

  /** Runs an action once no peer can reach this rank's memory any more. It needs the lock. */
  public void atEnd(Runnable action) {
    atEnd.add(action);
  }

  public void cancelAtEnd(Runnable action) {
    atEnd.remove(action);
  }

  /** Drops out of the job at once, as if the process had died. */
  public void abandon() {
    progress.async().stopThread();
    release();
  }

  private void release() {
    transports.close();
    messenger.close();
    atEnd.forEach(Runnable::run);
  }

  private static Communicator predefined(Messenger messenger, int rank, int[] peers, int context) {
    int[] contexts = new int[peers.length];
    Arrays.fill(contexts, context);
    return new Communicator(rank, context, peers, contexts, messenger.podsOf(peers), null);
  }
}
