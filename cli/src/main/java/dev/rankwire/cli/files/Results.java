package dev.rankwire.cli.files;

import static java.util.Objects.requireNonNullElse;

import dev.rankwire.agent.files.ResultHold;
import dev.rankwire.agent.files.TransferException;
import dev.rankwire.cli.CommandException;
import dev.rankwire.cli.cluster.JobView;
import dev.rankwire.cli.cluster.Jobs;
import dev.rankwire.cli.logs.JobProgress;
import dev.rankwire.cli.text.Words;
import dev.rankwire.crds.MpiJob;
import dev.rankwire.pmi.protocol.AgentContract;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** All that a command is to fetch: some from the pods of each job, and some from their volumes. */
public final class Results {
  private static final String HOLD_VOLUME = "results";
  private static final String HOLD_FOLDER = "/var/run/rankwire-results";
  private static final int CONNECTIONS = 16;

  private final VolumeReader volumes;
  private final List<FetchPath> inPods;
  private final List<FetchPath> onVolumes;
  private final String options;
  private final Semaphore connections = new Semaphore(CONNECTIONS, true);

  /**
   * @param job one of the jobs, which all have the same volumes
   * @param options those that a further command needs to find the jobs
   */
  public Results(List<String> typed, JobView job, String options) {
    this.options = options;
    volumes = new VolumeReader(job);
    String workingFolder = requireNonNullElse(job.mainContainer().getWorkingDir(), "/");
    List<FetchPath> all = typed.stream().map(text -> FetchPath.parse(text, workingFolder)).toList();
    onVolumes = all.stream().filter(path -> volumes.covers(path.remote())).toList();
    inPods = all.stream().filter(path -> !onVolumes.contains(path)).toList();
  }

  /** Makes a pod wait to be fetched from. */
  public static void holdIn(PodSpec pod) {
    Container main = pod.getContainers().getFirst();
    pod.getVolumes()
        .add(new VolumeBuilder().withName(HOLD_VOLUME).withNewEmptyDir().endEmptyDir().build());
    main.getVolumeMounts().add(Containers.mount(HOLD_VOLUME, HOLD_FOLDER));
    main.getEnv().add(Containers.variable(AgentContract.RESULTS_FOLDER, HOLD_FOLDER));
  }

  public boolean isEmpty() {
    return inPods.isEmpty() && onVolumes.isEmpty();
  }

  /** Whether any of it vanishes with the pods. */
  public boolean needsPods() {
    return !inPods.isEmpty();
  }

  /** Finds a folder that cannot be written before a job has run for nothing. */
  public void requireWritableFolders() {
    try {
      for (FetchPath path : all().toList()) {
        new ResultFolder(path, Words::remark).discard();
      }
    } catch (TransferException e) {
      throw CommandException.refused(String.valueOf(e.getMessage()));
    }
  }

  /** How to get the results without this command. {@code jobs} is a name or a selector. */
  public String advice(String jobs) {
    String command =
        "rankwire fetch %s %s%s"
            .formatted(
                jobs, all().map(FetchPath::asTyped).collect(Collectors.joining(" ")), options);
    return needsPods()
        ? "The pods keep the results for %d minutes after the ranks have ended, for: %s"
            .formatted(ResultHold.IDLE_LIMIT.toMinutes(), command)
        : "The results stay on the volume, for: " + command;
  }

  public JobFetch fromPodsOf(Jobs jobs, JobView job) {
    return new JobFetch(
        jobs, job.resource(), inPods, connections, Words::remark, advice(job.name()));
  }

  /** Each of several jobs gets a folder of its own. */
  public JobFetch fromPodsOfOneAmong(Jobs jobs, JobView job, String selector) {
    Consumer<String> notes = note -> Words.remark(job.name() + ": " + note);
    List<FetchPath> own = inPods.stream().map(path -> path.below(job.name())).toList();
    return new JobFetch(
        jobs, job.resource(), own, connections, notes, advice("-l " + Words.forShell(selector)));
  }

  /** Returns whether all has come. */
  public boolean fromVolumes(Jobs jobs) throws InterruptedException {
    if (onVolumes.isEmpty()) {
      return true;
    }
    MpiJob reader = jobs.client().resource(volumes.manifest()).create();
    Runnable delete = () -> jobs.client().resource(reader).delete();
    Runtime.getRuntime().addShutdownHook(new Thread(delete));
    try (JobFetch fetch =
        new JobFetch(
            jobs, reader, onVolumes, connections, Words::remark, "They stay on the volume.")) {
      return fetch.followQuietly(new JobProgress()::noteDelays);
    } finally {
      delete.run();
    }
  }

  /** Throws unless this job's pods wait, or will wait, to be fetched from. */
  void requireHold(JobView job) {
    if (needsPods()
        && job.mainContainer().getEnv().stream()
            .noneMatch(variable -> AgentContract.RESULTS_FOLDER.equals(variable.getName()))) {
      throw CommandException.failed(
          "%s is on no claim, and %s was not submitted with --fetch, so its pods do not keep it"
              .formatted(inPods.getFirst().remote(), job.name()));
    } else if (needsPods() && job.hasFinished()) {
      throw CommandException.failed(
          "%s has finished, and %s went with its pods. To make it again: rankwire rerun %s%s"
              .formatted(job.name(), inPods.getFirst().remote(), job.name(), options));
    }
  }

  private Stream<FetchPath> all() {
    return Stream.concat(inPods.stream(), onVolumes.stream());
  }
}
