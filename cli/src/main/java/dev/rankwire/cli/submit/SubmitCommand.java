package dev.rankwire.cli.submit;

import static java.net.HttpURLConnection.HTTP_CONFLICT;

import dev.rankwire.agent.profile.ProfileFile;
import dev.rankwire.cli.CommandException;
import dev.rankwire.cli.ProfileOption;
import dev.rankwire.cli.cluster.ClusterCommand;
import dev.rankwire.cli.cluster.DryRunOption;
import dev.rankwire.cli.cluster.JobView;
import dev.rankwire.cli.cluster.Jobs;
import dev.rankwire.cli.cluster.OutputOption;
import dev.rankwire.cli.logs.JobLogs;
import dev.rankwire.cli.logs.JobProgress;
import dev.rankwire.cli.logs.LinePrinter;
import dev.rankwire.cli.logs.LogLine;
import dev.rankwire.cli.logs.ProfileFilter;
import dev.rankwire.cli.text.Words;
import dev.rankwire.crds.MpiJob;
import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Phase;
import dev.rankwire.crds.Reason;
import dev.rankwire.pmi.protocol.RankProfile;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code rankwire submit}. */
@Command(
    name = "submit",
    description =
        "Runs a Java source file or a small jar on the cluster, with no image to build. Streams its"
            + " output, and exits with its status.",
    showEndOfOptionsDelimiterInUsageHelp = true)
public final class SubmitCommand extends ClusterCommand {
  /** What {@code timeout} exits with. */
  private static final int DEADLINE_STATUS = 124;

  private static final int MAX_STEM_LENGTH = 40;

  @Parameters(index = "0", paramLabel = "FILE", description = "A .java or .jar file.")
  String file = "";

  @Parameters(
      index = "1..*",
      paramLabel = "ARGUMENT",
      description = "For the program. Put -- before them if one starts with a dash.")
  List<String> arguments = new ArrayList<>();

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "The job's name. The default is the file's, with a random ending.")
  @Nullable String name;

  @Option(names = "--main-class", paramLabel = "CLASS", description = "The class to run.")
  @Nullable String mainClass;

  @Option(
      names = {"-d", "--detach"},
      description = "Returns as soon as the job exists.")
  boolean detach;

  @Option(names = "--prefix", description = "Starts each line of output with [RANK].")
  boolean prefix;

  @Mixin JobOptions options = new JobOptions();
  @Mixin ProfileOption profile = new ProfileOption();
  @Mixin DryRunOption dryRun = new DryRunOption();
  @Mixin OutputOption output = new OutputOption();

  @Override
  protected int run() throws IOException, InterruptedException {
    ProfileFile page = profile.open();
    if (page != null) {
      options.variables.put(RankProfile.VARIABLE, RankProfile.TO_LOG);
    }
    Program program = Program.read(Path.of(file), mainClass);
    // A deleted job's ConfigMap lingers, so a second job of that name needs another.
    String ending = "-" + UUID.randomUUID().toString().substring(0, 5);
    String jobName = name == null ? stemOf(file) + ending : name;
    ConfigMap configMap = options.configMap(name == null ? jobName : name + ending, program);
    MpiJob job = options.job(jobName, configMap.getMetadata().getName(), program, arguments);
    job.getMetadata().setNamespace(clusterOptions().namespace());
    configMap.getMetadata().setNamespace(clusterOptions().namespace());
    if (!dryRun.staysOnClient()) {
      job = create(job, configMap);
    }
    if (output.wantsObjects()) {
      output.printList(List.of(configMap, job));
    } else if (detach || dryRun.isOn()) {
      System.out.println(Jobs.titleOf(job) + " created" + dryRun.suffix());
    } else {
      return attend(job, page);
    }
    if (page != null && !dryRun.isOn()) {
      Words.remark(
          "for the profile: rankwire logs -f --profile " + jobName + clusterOptions().asTyped());
    }
    return ExitCode.OK;
  }

  private MpiJob create(MpiJob job, ConfigMap configMap) {
    Submission submission = new Submission(jobs(), job, configMap);
    try {
      return dryRun.isOn() ? submission.dryRun() : submission.create();
    } catch (KubernetesClientException e) {
      throw CommandException.failed(jobs().explain(e) + adviceAfter(e, job));
    }
  }

  private String adviceAfter(KubernetesClientException refusal, MpiJob job) {
    if (refusal.getCode() == HTTP_CONFLICT) {
      return ". Give another --name, or first: rankwire delete "
          + job.getMetadata().getName()
          + clusterOptions().asTyped();
    }
    return jobs().namespace().matches("[0-9]+")
        ? ". Here -n is the namespace, as in kubectl: for ranks, use --pods and --ranks-per-pod."
        : "";
  }

  private int attend(MpiJob job, @Nullable ProfileFile page) throws InterruptedException {
    String address = job.getMetadata().getName() + clusterOptions().asTyped();
    Words.remark("created " + Jobs.titleOf(job));
    // The command ends by halting, so only a signal runs this.
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () ->
                    Words.remark(
                        "the job goes on. See rankwire logs -f %s, or rankwire delete %s."
                            .formatted(address, address))));
    if (options.pods > JobLogs.MAX_PODS) {
      Words.remark("showing the output of the first " + JobLogs.MAX_PODS + " pods only");
    }
    Consumer<LogLine> printer = new ProfileFilter(page, new LinePrinter(Set.of(), prefix, false));
    // Every pod's agent says the same, and the job's status says it once.
    Consumer<LogLine> sink =
        line -> {
          if (!line.isRemark()) {
            printer.accept(line);
          }
        };
    JobProgress progress = new JobProgress();
    JobView ended =
        new JobLogs(jobs(), pod -> pod.index() < JobLogs.MAX_PODS, -1, sink)
            .follow(job, progress::note)
            .view();
    progress.note(ended);
    if (page != null) {
      page.write(ended.name());
    }
    if (ended.phase() == Phase.Succeeded) {
      String transports = String.join(", ", ended.transports());
      Words.remark("succeeded" + (transports.isEmpty() ? "" : ", over " + transports));
      return ExitCode.OK;
    }
    Words.remark("failed: " + ended.message() + ". See rankwire why " + address + ".");
    return exitStatusOf(ended.status());
  }

  private static int exitStatusOf(MpiJobStatus failed) {
    if (Reason.of(failed.reason()) == Reason.DeadlineExceeded) {
      return DEADLINE_STATUS;
    }
    Integer status = failed.failure() == null ? null : failed.failure().exitCode();
    return status == null || status < 1 || status > 255 ? ExitCode.SOFTWARE : status;
  }

  /** {@code ConjugateGradients.java} gives {@code conjugate-gradients}. */
  static String stemOf(String file) {
    String stem =
        file.substring(file.lastIndexOf('/') + 1, file.lastIndexOf('.'))
            .replaceAll("([a-z0-9])([A-Z])", "$1-$2")
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^a-z0-9]+", "-");
    stem = stem.substring(0, Math.min(stem.length(), MAX_STEM_LENGTH)).replaceAll("^-|-$", "");
    return stem.isEmpty() ? "job" : stem;
  }
}
