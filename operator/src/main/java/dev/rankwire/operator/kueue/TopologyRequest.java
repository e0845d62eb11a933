package dev.rankwire.operator.kueue;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rankwire.crds.InvalidJobException;
import dev.rankwire.crds.PodLabels;
import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.crds.job.Role;
import dev.rankwire.operator.pod.KueueMarks;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.HashMap;
import java.util.Map;

/**
 * What one role asks of topology-aware scheduling. Kueue gives out places by the pods' index, so
 * neighbouring ranks are neighbours in the network.
 *
 * @param annotations the template's, and those that follow from {@code spec.scheduling}
 * @param grouped whether the job's two roles share one domain, and so one numbering
 */
record TopologyRequest(Map<String, String> annotations, boolean grouped) {
  private static final String SLICE_TOPOLOGY = KueueMarks.PREFIX + "podset-slice-required-topology";
  private static final String SLICE_SIZE = KueueMarks.PREFIX + "podset-slice-size";

  static TopologyRequest of(JobDescription job, Role role, boolean topologyAware) {
    boolean grouped =
        job.roles().size() == 2
            && canShareDomain(
                annotationsOf(job, job.roles().getFirst(), topologyAware),
                annotationsOf(job, job.roles().getLast(), topologyAware));
    return new TopologyRequest(annotationsOf(job, role, topologyAware), grouped);
  }

  ObjectNode json() {
    ObjectNode request =
        JsonNodeFactory.instance.objectNode().put("podIndexLabel", PodLabels.INDEX);
    if (annotations.containsKey(KueueMarks.REQUIRED_TOPOLOGY)) {
      request.put("required", annotations.get(KueueMarks.REQUIRED_TOPOLOGY));
    } else if (annotations.containsKey(KueueMarks.PREFERRED_TOPOLOGY)) {
      request.put("preferred", annotations.get(KueueMarks.PREFERRED_TOPOLOGY));
    } else if (Boolean.parseBoolean(annotations.get(KueueMarks.UNCONSTRAINED_TOPOLOGY))) {
      request.put("unconstrained", true);
    }
    if (annotations.containsKey(SLICE_TOPOLOGY)) {
      request.put("podSetSliceRequiredTopology", annotations.get(SLICE_TOPOLOGY));
      request.put("podSetSliceSize", sliceSize());
    }
    return grouped ? request.put("podSetGroupName", "job") : request;
  }

  private int sliceSize() {
    String size = annotations.getOrDefault(SLICE_SIZE, "");
    if (!size.matches("[1-9]\\d{0,8}")) {
      throw new InvalidJobException(
          "the template's annotation %s is \"%s\". Set it to a number of pods, and change spec.runId."
              .formatted(SLICE_SIZE, size));
    }
    return Integer.parseInt(size);
  }

  /** Kueue does not read the pods' affinity, and would assign places that break it. */
  private static Map<String, String> annotationsOf(
      JobDescription job, Role role, boolean topologyAware) {
    ObjectMeta metadata = role.template().getMetadata();
    Map<String, String> all =
        new HashMap<>(metadata == null ? Map.of() : metadata.getAnnotations());
    if (topologyAware && job.scheduling().topologyKey() != null) {
      all.putIfAbsent(KueueMarks.REQUIRED_TOPOLOGY, job.scheduling().topologyKey());
    }
    return all;
  }

  private static boolean canShareDomain(Map<String, String> leader, Map<String, String> others) {
    String kind =
        others.containsKey(KueueMarks.REQUIRED_TOPOLOGY)
            ? KueueMarks.REQUIRED_TOPOLOGY
            : KueueMarks.PREFERRED_TOPOLOGY;
    String level = others.get(kind);
    return level != null && level.equals(leader.get(kind)) && !others.containsKey(SLICE_TOPOLOGY);
  }
}
