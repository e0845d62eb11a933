package dev.rankwire.operator.cluster;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.rankwire.crds.PodLabels;
import dev.rankwire.operator.kueue.JobWorkload;
import dev.rankwire.operator.kueue.WorkloadReading;
import dev.rankwire.operator.kueue.WorkloadStatus;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Kind;
import io.fabric8.kubernetes.model.annotation.Version;

/** A Workload without its pod templates. */
@Group(KueueKind.GROUP)
@Version(KueueKind.VERSION)
@Kind("Workload")
@JsonDeserialize
@SuppressWarnings("serial")
public final class CachedWorkload extends CachedResource {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final String jobName;
  private final String jobUid;
  private final JobWorkload facts;
  private final WorkloadStatus status;

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  CachedWorkload(JsonNode workload) {
    super(JSON.convertValue(workload.get("metadata"), ObjectMeta.class));
    JsonNode labels = workload.at("/metadata/labels");
    jobName = labels.path(PodLabels.JOB).asText();
    jobUid = labels.path(PodLabels.JOB_UID).asText();
    WorkloadReading reading = new WorkloadReading(workload);
    facts = reading.facts();
    status = reading.status();
  }

  String jobName() {
    return jobName;
  }

  String jobUid() {
    return jobUid;
  }

  JobWorkload facts() {
    return facts;
  }

  WorkloadStatus status() {
    return status;
  }
}
