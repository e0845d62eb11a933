package dev.rankwire.pmi.protocol;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What agents say to the PMI server and to pod 0, and hear back. {@link LinkCodec} has the bytes,
 * {@link Handshake} the opening, and {@link KeySpace} the rules for keys and barriers.
 */
public sealed interface LinkMessage {
  /** An agent's first message. */
  record Hello(int version, AttemptId attempt, int pod, String nonce) implements LinkMessage {}

  /** The answer to {@link Hello}, with the version that both ends will speak. */
  record Challenge(int version, String nonce) implements LinkMessage {}

  /** Shows that the sender holds the attempt's credential. */
  record Proof(String code) implements LinkMessage {}

  /** Why the connection is about to close. */
  record Refused(String reason) implements LinkMessage {}

  /** Sent on an idle link, so that silence means that the link is broken. */
  record Ping() implements LinkMessage {}

  /**
   * Between agents: the sender has received so many messages of other kinds, on all of the link's
   * connections together. The number wraps around.
   */
  record Ack(int received) implements LinkMessage {}

  /** A value that was published after {@code barrier} barriers had completed. */
  record Put(String key, String value, int barrier) implements LinkMessage {}

  /** All of a pod's ranks have entered this barrier, and all its keys so far have been sent. */
  record BarrierIn(int barrier) implements LinkMessage {}

  /** Every pod has entered this barrier. Barrier 0, the start barrier, is entered by connecting. */
  record BarrierOut(int barrier) implements LinkMessage {}

  /** Asks for a key as of {@code barrier}, which the receiver must have announced complete. */
  record Get(int request, String key, int barrier) implements LinkMessage {}

  /** Answers a {@link Get} or a {@link Name}: null means absent, or refused. */
  record Value(int request, @Nullable String value) implements LinkMessage {}

  /** To the server: this pod's ranks are running. */
  record Started() implements LinkMessage {}

  /** To the server: a rank of this pod uses this transport. */
  record Transport(String name) implements LinkMessage {}

  /** To the server: something that the job's owner should know. */
  record Warning(String text) implements LinkMessage {}

  /** To pod 0: this pod is ready, and others can reach it at {@code address}. */
  record Join(String address) implements LinkMessage {}

  /** From pod 0: all have joined, at these addresses, so start the ranks. */
  record Start(List<String> addresses) implements LinkMessage {}

  /** To pod 0: publish, withdraw or look up a service's name. */
  record Name(int request, NameOperation operation, String name, String port)
      implements LinkMessage {}

  /** To pod 0: this rank has exited with status 0, having entered only so many barriers. */
  record Left(int rank, int barriers) implements LinkMessage {}

  /** To pod 0: a rank is waiting in this barrier, perhaps for one that has {@link Left}. */
  record Waiting(int barrier) implements LinkMessage {}

  /** To pod 0: something went wrong here. */
  record Failed(Failure failure) implements LinkMessage {}

  /**
   * From pod 0, and passed on to the server: this failure came first, so stop the ranks. From the
   * server: the attempt has ended.
   */
  record Stop(Failure failure) implements LinkMessage {}

  /** To pod 0, and from there to all: this rank has died, and the others go on. */
  record Lost(Failure failure) implements LinkMessage {}

  /** To pod 0, and after a failure to the server: no rank of this pod is running any more. */
  record Done() implements LinkMessage {}

  /**
   * From pod 0: the attempt is over. It succeeded unless a {@link Stop} came before. From the
   * server, in answer to {@link Stopped}: no attempt follows in this pod.
   */
  record End() implements LinkMessage {}

  /** To the server: nothing of the attempt runs in this pod, which waits for a restart in place. */
  record Stopped(PodOutcome outcome) implements LinkMessage {}

  /** From the server, in answer to {@link Stopped}: take part in this attempt, of so many pods. */
  record Restart(int attempt, int pods) implements LinkMessage {}

  /** To the server, in an elastic job: all ranks of this pod watch for a request to terminate. */
  record WatchesTermination() implements LinkMessage {}

  /**
   * Between two pods, by way of pod 0: a step of a command that the stand-in for ssh runs.
   *
   * @param id the caller's number for the call, negated in what the other end sends
   * @param bytes one char for each byte
   */
  record Call(int from, int to, int id, CallVerb verb, int number, String bytes)
      implements LinkMessage {}

  /** What a {@link Call} says. */
  enum CallVerb {
    /** The next bytes of the command's words, each of which ends in a zero byte. */
    WORDS,
    /** Run the words with the account's shell. */
    RUN_IN_SHELL,
    /** Run the words as they are, in the agent's own environment. */
    RUN_DIRECTLY,
    /** Bytes for the standard stream with this number. None at all end it. */
    DATA,
    /** One piece of that stream has been written, so another may be sent. */
    TAKEN,
    /** Nobody reads that stream any more. */
    UNREAD,
    /** Send the command the signal of this name. */
    SIGNAL,
    /** The command has ended with this status, and all its output has been sent. */
    EXIT,
    /** The caller has gone. */
    HANG_UP
  }

  /** Between two pods, by way of pod 0: what concerns the ranks that an mpirun has started. */
  sealed interface AboutMpirun extends LinkMessage {
    /** The pod that it is for. */
    default int to() {
      return 0;
    }
  }

  /** To pod 0: this rank runs in this pod. */
  record RankStarted(int pod, int rank) implements AboutMpirun {}

  /** To pod 0: this rank has ended, as {@code waitpid} encodes it. */
  record RankEnded(int rank, int waitStatus) implements AboutMpirun {}

  /** To pod 0, in a grace period: whether any rank of this pod is still at work. */
  record Saving(int pod, boolean saving) implements AboutMpirun {}

  /** From pod 0: no rank of any pod is at work, so mpirun may learn of the stop. */
  record Release(int to) implements AboutMpirun {}

  /** From pod 0: what was written last when a rank of that pod failed. */
  record LastLines(int to, String text) implements AboutMpirun {}

  /** From pod 0: a rank has failed, and mpirun has left the others running. */
  record Abandoned(int to) implements AboutMpirun {}

  /** What concerns the process groups that a job spawns. The server hears none of it. */
  sealed interface AboutGroups extends LinkMessage {}

  /** To pod 0: a rank asks for a new group. */
  record Spawn(int request, SpawnRequest what) implements AboutGroups {}

  /** From pod 0: start this pod's ranks of a new group. */
  record Launch(ProcessGroup group) implements AboutGroups {}

  /**
   * Answers a {@link Spawn}: the empty text if all its ranks have initialized, or else why not.
   * After a success, a second one tells of the first of them to be lost.
   */
  record Spawned(int request, String obstacle) implements AboutGroups {}

  /**
   * A message about one spawned group: its keys and barriers; from a pod {@link Started}, {@link
   * Refused} and {@link Done}; and from pod 0 {@link End}, which kills its ranks.
   */
  record InGroup(int group, LinkMessage message) implements AboutGroups {}

  /** What a {@link Name} asks for. */
  enum NameOperation {
    PUBLISH,
    UNPUBLISH,
    LOOKUP
  }
}
