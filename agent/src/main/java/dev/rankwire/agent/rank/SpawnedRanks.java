package dev.rankwire.agent.rank;

import dev.rankwire.agent.link.Link;
import dev.rankwire.agent.pmi.GroupFacts;
import dev.rankwire.agent.pmi.JobServices;
import dev.rankwire.agent.pmi.KeyClient;
import dev.rankwire.agent.pmi.PodKeys;
import dev.rankwire.agent.process.Command;
import dev.rankwire.agent.process.SpawnException;
import dev.rankwire.pmi.protocol.Failure;
import dev.rankwire.pmi.protocol.LinkMessage;
import dev.rankwire.pmi.protocol.LinkMessage.Done;
import dev.rankwire.pmi.protocol.LinkMessage.End;
import dev.rankwire.pmi.protocol.LinkMessage.Refused;
import dev.rankwire.pmi.protocol.LinkMessage.Started;
import dev.rankwire.pmi.protocol.ProcessGroup;
import dev.rankwire.pmi.protocol.SpawnRequest.Program;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * One pod's ranks of one spawned group. Until they have all initialized, the end of any fails the
 * spawn and nothing more. From then on they are ranks of the job like any other.
 */
public final class SpawnedRanks implements RankEvents {
  private enum Stage {
    STARTING,
    RUNNING,
    GIVEN_UP
  }

  private final ProcessGroup group;
  private final PodPlan plan;
  private final Ranks ranks;
  private final RankEvents job;
  private final KeyClient keys;
  private final Link leader;
  private final int[] here;
  private final Set<Integer> initialized = new HashSet<>();
  private Stage stage = Stage.STARTING;
  private int alive;

  /** {@code leader} leads to pod 0's record of this group, and hears {@link Done} last. */
  public SpawnedRanks(
      ProcessGroup group, PodPlan plan, Ranks ranks, RankEvents job, KeyClient keys, Link leader) {
    this.group = group;
    this.plan = plan;
    this.ranks = ranks;
    this.job = job;
    this.keys = keys;
    this.leader = leader;
    here =
        IntStream.range(0, group.pods().size())
            .filter(rank -> group.pods().get(rank) == plan.pod())
            .toArray();
  }

  public void start(JobServices services) {
    keys.leader().connect(leader);
    PodKeys podKeys = new PodKeys(GroupFacts.of(plan, group), services, keys, _ -> {});
    int others = ranks.alive();
    try {
      for (int rank : here) {
        int program = group.programOf(rank);
        ranks.start(
            new Rank.Place(group.firstRank() + rank, rank, plan.pod(), program),
            new RankIdentity(rank, group.pods().size(), alive, here.length, others, true),
            commandOf(group.request().programs().get(program)),
            podKeys,
            this,
            this::ended);
        alive++;
      }
    } catch (SpawnException e) {
      refuse(String.valueOf(e.getMessage()));
    }
    if (alive == 0) {
      leader.send(new Done());
    }
  }

  /** What pod 0 says to this group. */
  public void accept(LinkMessage message) {
    if (message instanceof End) {
      stage = Stage.GIVEN_UP;
      for (int rank : here) {
        ranks.kill(group.firstRank() + rank);
      }
    } else {
      keys.leader().accept(message);
    }
  }

  @Override
  public void usesTransport(String name) {
    job.usesTransport(name);
  }

  @Override
  public void warns(int rank, String text) {
    job.warns(rank, text);
  }

  @Override
  public void initialized(int rank) {
    if (initialized.add(rank) && initialized.size() == here.length && stage == Stage.STARTING) {
      stage = Stage.RUNNING;
      leader.send(new Started());
    }
  }

  @Override
  public boolean survives(Failure loss) {
    return stage == Stage.RUNNING && job.survives(withName(loss));
  }

  @Override
  public void failed(Failure failure) {
    if (stage == Stage.RUNNING) {
      job.failed(withName(failure));
    } else {
      refuse(nameOf(failure.rank()) + " " + failure.cause() + " before MPI_Init had finished");
    }
  }

  @Override
  public void left(int rank, int barriers) {
    if (!initialized.contains(rank)) {
      refuse(nameOf(rank) + " exited without calling MPI_Init");
    }
  }

  /** {@link Ranks} tells the job of the pod's last rank, whatever its group. */
  @Override
  public void allEnded() {}

  private void ended() {
    if (--alive == 0) {
      leader.send(new Done());
    }
  }

  private void refuse(String reason) {
    if (stage == Stage.STARTING) {
      stage = Stage.GIVEN_UP;
      leader.send(new Refused(reason));
    }
  }

  private Failure withName(Failure failure) {
    return failure.withCause("as " + nameOf(failure.rank()) + ", " + failure.cause());
  }

  private String nameOf(int rankInJob) {
    return group.nameOf(rankInJob - group.firstRank());
  }

  /** A spawned rank starts from the variables and the folder of the job's first command. */
  private Command commandOf(Program program) {
    Command first = plan.programs().getFirst().command();
    Map<String, String> environment = new LinkedHashMap<>(first.environment());
    for (String line : program.hints().getOrDefault("env", "").split("\n", -1)) {
      int equals = line.indexOf('=');
      if (equals > 0) {
        environment.put(line.substring(0, equals), line.substring(equals + 1));
      }
    }
    String path = program.hints().get("path");
    if (path != null) {
      environment.merge("PATH", path, (inherited, given) -> given + ":" + inherited);
    }
    String folder = program.hints().get("wdir");
    if (folder == null) {
      folder = first.folder();
    } else if (first.folder() != null && !folder.startsWith("/")) {
      folder = first.folder() + "/" + folder;
    }
    return new Command(program.words(), environment, folder);
  }
}
