package dev.rankwire.agent;

import dev.rankwire.agent.link.Endpoint;
import dev.rankwire.agent.mpirun.MpirunPlan;
import dev.rankwire.agent.mpirun.PodFolder;
import dev.rankwire.agent.process.Command;
import dev.rankwire.agent.process.RawText;
import dev.rankwire.agent.rank.PodPlan;
import dev.rankwire.pmi.protocol.AgentContract;
import dev.rankwire.pmi.protocol.AttemptId;
import dev.rankwire.pmi.protocol.Credential;
import dev.rankwire.pmi.protocol.JobShape;
import dev.rankwire.pmi.protocol.PodOutcome;
import dev.rankwire.pmi.protocol.RankEnvironment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads the variables of {@link AgentContract} from an environment in {@link RawText}. A bad one is
 * an {@link IllegalArgumentException} that names it.
 */
public record AgentSettings(Map<String, String> environment) {
  private static final int DEFAULT_GRACE_SECONDS = 30;

  public PodPlan plan(List<String> words) {
    if (words.isEmpty()) {
      throw new IllegalArgumentException("there is no command to run");
    }
    // Under Mpirun the number means slots, of which a pod may have none.
    int ranks = PodFolder.of(environment).isPresent() ? 1 : number(AgentContract.RANKS_PER_POD);
    JobShape shape = new JobShape(number(AgentContract.PODS), ranks);
    int pod = number(AgentContract.POD_INDEX);
    if (pod >= shape.pods()) {
      throw new IllegalArgumentException(
          AgentContract.POD_INDEX + " must be below " + shape.pods());
    }
    return new PodPlan(
        new AttemptId(text(AgentContract.JOB_UID), number(AgentContract.ATTEMPT)),
        shape,
        pod,
        text(AgentContract.POD_IP),
        List.of(new PodPlan.Program(new Command(words, environment, null), shape.ranksPerPod())),
        Duration.ofSeconds(number(AgentContract.GRACE_SECONDS, DEFAULT_GRACE_SECONDS)),
        Math.max(1, number(AgentContract.PODS_ON_MACHINE, 1)),
        Boolean.parseBoolean(environment.get(RankEnvironment.TAG_OUTPUT)));
  }

  /** Null unless the job has {@code launch: Mpirun}. */
  @Nullable MpirunPlan mpirun() {
    return PodFolder.of(environment)
        .map(
            folder ->
                MpirunPlan.of(
                    folder,
                    text(AgentContract.POD_IP),
                    number(AgentContract.RANKS_PER_POD),
                    environment))
        .orElse(null);
  }

  AttemptEndpoints cluster() {
    return new AttemptEndpoints(Endpoint.parse(text(AgentContract.SERVER)), credential());
  }

  public Credential credential() {
    Path file =
        path(
            AgentContract.CREDENTIAL_FILE,
            AgentContract.SECRET_FOLDER + "/" + AgentContract.SECRET_KEY);
    try {
      return Credential.parse(Files.readString(file));
    } catch (IOException e) {
      throw new IllegalArgumentException("cannot read the credential: " + e, e);
    }
  }

  boolean restartsInPlace() {
    return Boolean.parseBoolean(environment.get(AgentContract.IN_PLACE));
  }

  /** How the attempt ended, if this agent has taken the place of the one that ran it. */
  Optional<PodOutcome> lastOutcome() {
    return Optional.ofNullable(environment.get(AgentContract.LAST_OUTCOME))
        .map(RawText::readable)
        .flatMap(PodOutcome::parse);
  }

  Path outcomeFile() {
    return path(AgentContract.OUTCOME_FILE, "/dev/termination-log");
  }

  /** Whether this pod has a log of its own. If not, whoever started it announces the outcome. */
  boolean hasOwnLog() {
    return !environment.containsKey(AgentContract.PODS_ON_MACHINE);
  }

  private int number(String name, int fallback) {
    return environment.containsKey(name) ? number(name) : fallback;
  }

  private int number(String name) {
    String text = text(name);
    if (!text.matches("[0-9]{1,9}")) {
      throw new IllegalArgumentException(name + " must be a number, but is '" + text + "'");
    }
    return Integer.parseInt(text);
  }

  private Path path(String name, String fallback) {
    return Path.of(RawText.readable(environment.getOrDefault(name, fallback)));
  }

  private String text(String name) {
    String text = environment.getOrDefault(name, "");
    if (text.isEmpty()) {
      throw new IllegalArgumentException(name + " is not set");
    }
    return text;
  }
}
