package dev.rankwire.crds.job;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import java.util.List;
import java.util.stream.Stream;

/** A set of like pods. The template has at least one container, and is not to be modified. */
public record Role(String name, int pods, int ranksPerPod, PodTemplateSpec template) {

  /** The container that runs the ranks. */
  public Container mainContainer() {
    return template.getSpec().getContainers().getFirst();
  }

  /** The main container's command followed by its arguments. */
  public List<String> commandLine() {
    return commandLineOf(template);
  }

  /** The names of its ordinary containers, other than the ranks' own. */
  public List<String> otherContainers() {
    return template.getSpec().getContainers().stream().skip(1).map(Container::getName).toList();
  }

  static List<String> commandLineOf(PodTemplateSpec template) {
    Container main = template.getSpec().getContainers().getFirst();
    return Stream.concat(main.getCommand().stream(), main.getArgs().stream()).toList();
  }
}
