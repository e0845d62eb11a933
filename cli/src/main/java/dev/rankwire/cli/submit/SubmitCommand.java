package dev.rankwire.cli.submit;

import static java.net.HttpURLConnection.HTTP_CONFLICT;

import dev.rankwire.agent.files.TransferException;
import dev.rankwire.agent.profile.ProfileFile;
import dev.rankwire.cli.CommandException;
import dev.rankwire.cli.ProfileOption;
import dev.rankwire.cli.cluster.ClusterCommand;
import dev.rankwire.cli.cluster.DryRunOption;
import dev.rankwire.cli.cluster.JobView;
import dev.rankwire.cli.cluster.Jobs;
import dev.rankwire.cli.cluster.OutputOption;
import dev.rankwire.cli.cluster.Selection;
import dev.rankwire.cli.files.FileStore;
import dev.rankwire.cli.files.Results;
import dev.rankwire.cli.text.Words;
import dev.rankwire.crds.MpiJob;
import dev.rankwire.pmi.protocol.RankProfile;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
        "Runs a program on the cluster, with its libraries and files and no image to build. Streams"
            + " its output, fetches its results, and exits with its status.",
    showEndOfOptionsDelimiterInUsageHelp = true)
public final class SubmitCommand extends ClusterCommand {
  private static final int MAX_STEM_LENGTH = 40;

  @Parameters(
      index = "0",
      paramLabel = "FILE",
      description = "A .java or .jar file, a Python or shell script, or an executable.")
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
      names = {"--class-path", "-cp"},
      paramLabel = "JARS",
      description = "Ships jars and folders of classes, written as for java: a.jar:lib/*.")
  List<String> classPath = new ArrayList<>();

  @Option(
      names = "--file",
      paramLabel = "PATH",
      description = "Ships a file or a folder to each pod's working folder.")
  List<String> files = new ArrayList<>();

  @Option(
      names = "--fetch",
      paramLabel = "REMOTE[:LOCAL]",
      description = "At the end, brings that file or folder from every pod to the folder LOCAL.")
  List<String> fetches = new ArrayList<>();

  @Option(
      names = "--sweep",
      paramLabel = "NAME=VALUES",
      description =
          "One job for each value of the variable, as in SIZE=8,16 or SEED=1..10. Several give"
              + " every combination.")
  List<String> sweeps = new ArrayList<>();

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
    List<Map<String, String>> combinations = Sweep.combinationsOf(sweeps);
    ProfileFile page = openProfile();
    Shipment shipment = gather();
    // A deleted job's files linger, so a second job of that name needs another name for them.
    String ending = "-" + UUID.randomUUID().toString().substring(0, 5);
    String jobName = name == null ? stemOf(file) + ending : name;
    Delivery delivery = Delivery.of(shipment, name == null ? jobName : name + ending);
    delivery.object().getMetadata().setNamespace(clusterOptions().namespace());
    MpiJob plain = new JobTemplate(options, delivery, arguments, false, false).job(jobName);
    Results results =
        new Results(fetches, JobView.of(plain, List.of()), clusterOptions().asTyped());
    boolean attends = !detach && !output.wantsObjects() && !dryRun.isOn();
    if (results.needsPods() && !attends && !dryRun.isOn()) {
      throw CommandException.refused(
          "--fetch takes results from the pods as they end, so the command must stay attached."
              + " Leave out --detach and -o, or write the results to a --volume and fetch from that.");
    }

    boolean stored = delivery.way() == Delivery.Way.STORE;
    JobTemplate template =
        new JobTemplate(
            options, delivery, arguments, results.needsPods(), stored && !dryRun.isOn());
    List<MpiJob> all =
        sweeps.isEmpty()
            ? List.of(template.job(jobName))
            : IntStream.range(0, combinations.size())
                .mapToObj(index -> template.memberOf(jobName, index, combinations.get(index)))
                .toList();
    all.forEach(job -> job.getMetadata().setNamespace(clusterOptions().namespace()));
    String selector = Sweep.LABEL + "=" + jobName;
    String which = sweeps.isEmpty() ? jobName : "-l " + selector;
    if (!dryRun.staysOnClient()) {
      checkBeforehand(delivery, results, attends);
      all = create(all, delivery, which);
    }
    if (!attends) {
      report(all, delivery, results, which);
      return ExitCode.OK;
    }
    Attendance attendance = new Attendance(jobs(), results, prefix, clusterOptions().asTyped());
    return sweeps.isEmpty()
        ? attendance.attend(all.getFirst(), page)
        : attendance.attend(new Selection(all, selector));
  }

  private @Nullable ProfileFile openProfile() {
    if (profile.isOn()) {
      options.variables.put(RankProfile.VARIABLE, RankProfile.TO_LOG);
    }
    if (profile.isOn() && !sweeps.isEmpty()) {
      throw CommandException.refused("--profile writes one job's page, so it takes no --sweep");
    }
    return profile.open();
  }

  private Shipment gather() throws IOException {
    List<Path> libraries = Shipment.classPathOf(classPath);
    Program program = Program.read(Path.of(file), mainClass, libraries, options.mpj);
    Shipment shipment = new Shipment(program, libraries, files.stream().map(Path::of).toList());
    shipment.excess().ifPresent(this::refuseToRun);
    if (program instanceof Program.Command other) {
      if (mainClass != null
          || !classPath.isEmpty()
          || !options.javaOptions.isEmpty()
          || options.mpj) {
        throw CommandException.refused(
            "--class-path, --main-class, --java-option and --mpj are for a .java or .jar file."
                + " To ship libraries for another program, use --file.");
      } else if (options.image == null && other.needs().isPresent()) {
        refuseToRun(
            "%s needs %s, which the default image lacks. Name an image that has it with --image."
                .formatted(file, other.needs().get()));
      }
    }
    return shipment;
  }

  /** A manifest is still of use then, as a start for one's own. */
  private void refuseToRun(String why) {
    if (!dryRun.staysOnClient() || !output.wantsObjects()) {
      throw CommandException.refused(why);
    }
    Words.remark(why);
  }

  private void checkBeforehand(Delivery delivery, Results results, boolean attends) {
    for (JobOptions.Claim claim : options.claims()) {
      if (jobs().client().persistentVolumeClaims().withName(claim.name()).get() == null) {
        throw CommandException.failed(
            "there is no PersistentVolumeClaim %s in the namespace %s. See kubectl get pvc."
                .formatted(claim.name(), jobs().namespace()));
      }
    }
    if (delivery.way() == Delivery.Way.STORE) {
      jobs().requireRightToExec("shipping over " + Delivery.MAX_OBJECT_BYTES / 1024 + " KiB");
    } else if (attends && !results.isEmpty()) {
      jobs().requireRightToExec("fetching results");
    }
    if (attends) {
      results.requireWritableFolders();
    }
    if (attends && results.needsPods()) {
      Words.remark(
          "keep this command running: it fetches the results from the pods as they end. With the"
              + " results on a --volume, it need not stay.");
    }
  }

  private List<MpiJob> create(List<MpiJob> manifests, Delivery delivery, String which)
      throws IOException, InterruptedException {
    Submission submission = new Submission(jobs(), manifests, delivery.object());
    try (submission) {
      if (dryRun.isOn()) {
        return submission.dryRun();
      }
      Runtime.getRuntime().addShutdownHook(new Thread(submission::close));
      HasMetadata object = submission.create();
      if (delivery.way() == Delivery.Way.STORE) {
        FileStore store = new FileStore(jobs(), object);
        Duration time = store.fill(delivery.shipment().archive(), submission.jobs().getFirst());
        Words.remark(
            String.format(
                Locale.ROOT,
                "shipped %s in %.1f s, and the checksums match",
                delivery.shipment().describe(),
                time.toMillis() / 1e3));
        submission.resume();
        store.replicate();
      }
      submission.keep();
      return submission.jobs();
    } catch (TransferException e) {
      throw CommandException.failed("cannot ship the files: " + e.getMessage())
          .followedBy("Nothing was submitted.");
    } catch (KubernetesClientException e) {
      throw CommandException.failed(jobs().explain(e) + adviceAfter(e, which));
    }
  }

  private String adviceAfter(KubernetesClientException refusal, String which) {
    if (refusal.getCode() == HTTP_CONFLICT) {
      return ". Give another --name, or first: rankwire delete "
          + which
          + clusterOptions().asTyped();
    }
    return jobs().namespace().matches("[0-9]+")
        ? ". Here -n is the namespace, as in kubectl: for ranks, use --pods and --ranks-per-pod."
        : "";
  }

  private void report(List<MpiJob> all, Delivery delivery, Results results, String which) {
    boolean stored = delivery.way() == Delivery.Way.STORE;
    if (output.wantsObjects()) {
      // A store's key is not for a terminal, or for Git.
      Stream<HasMetadata> files = stored ? Stream.empty() : Stream.of(delivery.object());
      output.printList(Stream.concat(files, all.stream()).toList());
    } else {
      all.forEach(job -> System.out.println(Jobs.titleOf(job) + " created" + dryRun.suffix()));
    }
    String address = which + clusterOptions().asTyped();
    if (dryRun.isOn()) {
      if (stored && output.wantsObjects()) {
        Words.remark(
            "the files are too large for a manifest. To apply this one, remove the init container"
                + " files and the volume program, and put the files in an image or on a volume.");
      }
    } else if (profile.isOn()) {
      Words.remark("for the profile: rankwire logs -f --profile " + address);
    } else if (!sweeps.isEmpty()) {
      Words.remark("for their outcome: rankwire wait " + address);
    }
    if (!dryRun.isOn() && !results.isEmpty()) {
      Words.remark(results.advice(which));
    }
  }

  /** {@code ConjugateGradients.java} gives {@code conjugate-gradients}. */
  static String stemOf(String file) {
    String stem =
        file.substring(file.lastIndexOf('/') + 1)
            .replaceFirst("\\.[^.]*$", "")
            .replaceAll("([a-z0-9])([A-Z])", "$1-$2")
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^a-z0-9]+", "-");
    stem = stem.substring(0, Math.min(stem.length(), MAX_STEM_LENGTH)).replaceAll("^-|-$", "");
    return stem.isEmpty() ? "job" : stem;
  }
}
