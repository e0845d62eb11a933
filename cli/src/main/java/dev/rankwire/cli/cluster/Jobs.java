package dev.rankwire.cli.cluster;

import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;

import dev.rankwire.cli.CommandException;
import dev.rankwire.crds.MpiJob;
import dev.rankwire.crds.PodLabels;
import dev.rankwire.crds.kubeflow.KubeflowJob;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.authorization.v1.SelfSubjectAccessReview;
import io.fabric8.kubernetes.api.model.authorization.v1.SelfSubjectAccessReviewBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.ContainerResource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The MPIJobs of one namespace: Rankwire's own, and those of Kubeflow's kind that it runs. */
public record Jobs(KubernetesClient client) {
  private static final Pattern NAME =
      Pattern.compile(
          "(?:(?<own>rwjobs?(?:\\.rankwire\\.dev)?|mpijobs?\\.rankwire\\.dev)/"
              + "|(?<kubeflow>mpijobs?\\.kubeflow\\.org)/|mpijobs?/)?(?<bare>[a-z0-9][-a-z0-9.]*)");

  public String namespace() {
    return client.getNamespace();
  }

  /** As {@code kubectl} names the job in its reports, and with {@code -o name}. */
  public static String titleOf(HasMetadata job) {
    return "mpijob." + HasMetadata.getGroup(job.getClass()) + "/" + job.getMetadata().getName();
  }

  public List<HasMetadata> list(boolean everywhere, String selector) {
    List<HasMetadata> found = new ArrayList<>(list(MpiJob.class, everywhere, selector));
    ifKubeflowIsThere(() -> list(KubeflowJob.class, everywhere, selector))
        .ifPresent(all -> all.stream().filter(KubeflowJobs::isRankwires).forEach(found::add));
    return found;
  }

  private <T extends HasMetadata> List<T> list(Class<T> kind, boolean everywhere, String selector) {
    var jobs = client.resources(kind);
    return (everywhere ? jobs.inAnyNamespace() : jobs)
        .withLabelSelector(selector)
        .list()
        .getItems();
  }

  /**
   * {@code name} may have the kind in front, as in {@code mpijob/heat}. If that does not tell the
   * two kinds apart, Rankwire's own comes first.
   */
  public Optional<HasMetadata> find(String name) {
    Matcher parts = NAME.matcher(name);
    if (!parts.matches()) {
      throw CommandException.refused("'" + name + "' cannot be the name of a job");
    }
    String bare = parts.group("bare");
    HasMetadata own =
        parts.group("kubeflow") == null
            ? client.resources(MpiJob.class).withName(bare).get()
            : null;
    if (own != null || parts.group("own") != null) {
      return Optional.ofNullable(own);
    }
    Optional<KubeflowJob> other =
        ifKubeflowIsThere(() -> client.resources(KubeflowJob.class).withName(bare).get());
    if (other.isPresent() && !KubeflowJobs.isRankwires(other.get())) {
      throw CommandException.failed(
          titleOf(other.get()) + " is run by another controller than Rankwire. Use kubectl.");
    }
    return other.map(job -> job);
  }

  /** Most clusters lack Kubeflow's CRD, and their users the right to ask for it. */
  private static <T> Optional<T> ifKubeflowIsThere(Supplier<@Nullable T> request) {
    try {
      return Optional.ofNullable(request.get());
    } catch (KubernetesClientException e) {
      if (e.getCode() == HTTP_NOT_FOUND || e.getCode() == HTTP_FORBIDDEN) {
        return Optional.empty();
      }
      throw e;
    }
  }

  public HasMetadata get(String name) {
    return find(name)
        .orElseThrow(
            () ->
                CommandException.failed(
                    "there is no job %s in the namespace %s. See rankwire list -A."
                        .formatted(name, namespace())));
  }

  public JobView view(String name) {
    return view(get(name));
  }

  /** The job as it is given, with the pods that it has now. */
  public JobView view(HasMetadata job) {
    return JobView.of(
        job,
        client.pods().withLabel(PodLabels.JOB_UID, job.getMetadata().getUid()).list().getItems());
  }

  /** A refused upgrade to a WebSocket does not say what was wrong, so this asks beforehand. */
  public void requireRightToExec(String purpose) {
    SelfSubjectAccessReview review =
        new SelfSubjectAccessReviewBuilder()
            .withNewSpec()
            .withNewResourceAttributes()
            .withNamespace(namespace())
            .withVerb("get")
            .withResource("pods")
            .withSubresource("exec")
            .endResourceAttributes()
            .endSpec()
            .build();
    if (!client
        .authorization()
        .v1()
        .selfSubjectAccessReview()
        .create(review)
        .getStatus()
        .getAllowed()) {
      throw CommandException.failed(
          "%s needs the right to pods/exec in the namespace %s, which the role edit gives"
              .formatted(purpose, namespace()));
    }
  }

  /** The events of one object, oldest first. */
  public List<Event> eventsOf(HasMetadata object) {
    return client
        .v1()
        .events()
        .withField("involvedObject.uid", object.getMetadata().getUid())
        .list()
        .getItems()
        .stream()
        .sorted(
            // The operator's names end in the time, which orders the events of one second.
            Comparator.comparing((Event event) -> event.getMetadata().getCreationTimestamp())
                .thenComparing(event -> event.getMetadata().getName()))
        .toList();
  }

  /** Whether this PersistentVolumeClaim exists and has a volume. */
  public boolean isBound(String claim) {
    PersistentVolumeClaim found = client.persistentVolumeClaims().withName(claim).get();
    return found != null
        && found.getStatus() != null
        && "Bound".equals(found.getStatus().getPhase());
  }

  public ContainerResource containerOf(RankPod pod) {
    return client.pods().withName(pod.name()).inContainer(pod.container().getName());
  }

  public String explain(KubernetesClientException failure) {
    return ApiErrors.explain(failure, client.getMasterUrl().toString());
  }
}
