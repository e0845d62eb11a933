package dev.rankwire.cli.cluster;

import dev.rankwire.cli.CommandException;
import dev.rankwire.crds.MpiJob;
import dev.rankwire.crds.PodLabels;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.ContainerResource;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The MPIJobs of one namespace. */
public record Jobs(KubernetesClient client) {
  private static final Pattern KIND_PREFIX =
      Pattern.compile("^(rwjobs?|mpijobs?)(\\.rankwire\\.dev)?/");

  public String namespace() {
    return client.getNamespace();
  }

  /** As {@code kubectl} names the job in its reports, and with {@code -o name}. */
  public static String titleOf(MpiJob job) {
    return "mpijob." + MpiJob.GROUP + "/" + job.getMetadata().getName();
  }

  public List<MpiJob> list(boolean everywhere, String selector) {
    var jobs = client.resources(MpiJob.class);
    return (everywhere ? jobs.inAnyNamespace() : jobs)
        .withLabelSelector(selector)
        .list()
        .getItems();
  }

  /** {@code name} may have the kind in front, as in {@code rwjob/heat}. */
  public Optional<MpiJob> find(String name) {
    String bare = KIND_PREFIX.matcher(name).replaceFirst("");
    if (!bare.matches("[a-z0-9][-a-z0-9.]*")) {
      throw CommandException.refused("'" + name + "' cannot be the name of a job");
    }
    return Optional.ofNullable(client.resources(MpiJob.class).withName(bare).get());
  }

  public MpiJob get(String name) {
    return find(name)
        .orElseThrow(
            () ->
                CommandException.failed(
                    "there is no job %s in the namespace %s. See rankwire list -A."
                        .formatted(name, namespace())));
  }

  public JobView view(String name) {
    MpiJob job = get(name);
    return JobView.of(
        job,
        client.pods().withLabel(PodLabels.JOB_UID, job.getMetadata().getUid()).list().getItems());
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
