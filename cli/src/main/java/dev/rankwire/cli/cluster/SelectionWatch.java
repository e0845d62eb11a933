package dev.rankwire.cli.cluster;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Follows some jobs, but not their pods, through any break in the connection. */
public final class SelectionWatch implements AutoCloseable {
  /** A job as it is, or as it was last seen. */
  public record Member(JobView view, boolean deleted) {
    /** Whether its phase will not change again. */
    public boolean isOver() {
      return deleted || view.hasFinished();
    }
  }

  private final Selection selection;
  private final Changes changes;
  private final Map<String, Member> members = new ConcurrentHashMap<>();
  private final List<SharedIndexInformer<?>> informers = new ArrayList<>();

  public SelectionWatch(Jobs jobs, Selection selection) {
    this(jobs, selection, new Changes());
  }

  SelectionWatch(Jobs jobs, Selection selection, Changes changes) {
    this.selection = selection;
    this.changes = changes;
    selection.jobs().forEach(job -> members.put(uidOf(job), member(job, false)));
    Set<String> existing = new HashSet<>();
    for (Class<? extends HasMetadata> kind :
        selection.jobs().stream().map(HasMetadata::getClass).distinct().toList()) {
      inform(jobs, kind).forEach(job -> existing.add(uidOf(job)));
    }
    // An informer starts from a cache, which may not have a new job yet.
    for (HasMetadata job : selection.jobs()) {
      if (!existing.contains(uidOf(job))) {
        HasMetadata found = jobs.client().resource(job).get();
        if (found == null || !uidOf(found).equals(uidOf(job))) {
          members.computeIfPresent(uidOf(job), (_, known) -> new Member(known.view(), true));
        }
      }
    }
  }

  /** In the selection's order. */
  public List<Member> now() {
    return selection.jobs().stream().map(job -> requireNonNull(members.get(uidOf(job)))).toList();
  }

  /** Returns at once if something has changed since the last call, and else in a few seconds. */
  public void awaitChange() throws InterruptedException {
    changes.await(Changes.TICK);
  }

  public void awaitChange(Duration limit) throws InterruptedException {
    changes.await(limit.compareTo(Changes.TICK) < 0 ? limit : Changes.TICK);
  }

  @Override
  public void close() {
    informers.forEach(SharedIndexInformer::close);
  }

  private <T extends HasMetadata> List<T> inform(Jobs jobs, Class<T> kind) {
    var all = jobs.client().resources(kind);
    SharedIndexInformer<T> informer =
        (selection.jobs().size() == 1
                ? all.withName(selection.jobs().getFirst().getMetadata().getName())
                : all.withLabelSelector(selection.selector()))
            .inform(changes.handler(this::note));
    informers.add(informer);
    return informer.getStore().list();
  }

  /** That cache may also still have the run before a rerun, which has finished. */
  private void note(HasMetadata job, boolean deleted) {
    members.computeIfPresent(
        uidOf(job),
        (_, known) ->
            generationOf(job) < generationOf(known.view().resource())
                ? known
                : member(job, deleted));
  }

  private static long generationOf(HasMetadata job) {
    return job.getMetadata().getGeneration();
  }

  private static Member member(HasMetadata job, boolean deleted) {
    return new Member(JobView.of(job, List.of()), deleted);
  }

  private static String uidOf(HasMetadata job) {
    return job.getMetadata().getUid();
  }
}
