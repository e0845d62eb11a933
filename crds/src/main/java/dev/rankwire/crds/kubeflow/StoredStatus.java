package dev.rankwire.crds.kubeflow;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Phase;
import org.jspecify.annotations.Nullable;

/**
 * The operator's own status, kept in a Kubeflow job as the message of one condition.
 *
 * <p>Kubeflow's CRD prunes unknown fields, but takes any condition. So the attempt's number is
 * still written in one request with the rest of the status and checked by the job's
 * resourceVersion, with no second object to fall out of step, and no right to edit the job.
 */
public final class StoredStatus {
  public static final String CONDITION = "rankwire.dev/State";

  private static final ObjectMapper JSON = new ObjectMapper();

  private StoredStatus() {}

  public static String encode(MpiJobStatus status) {
    ObjectNode fields = JSON.valueToTree(status);
    fields.remove("conditions");
    fields.remove("distribution");
    if (status.phase() == Phase.Suspended) {
      // Under Kubeflow, resuming starts the clock of activeDeadlineSeconds anew.
      fields.remove("startTime");
    }
    return fields.toString();
  }

  /** Null if there is none, or if someone has damaged it. */
  public static @Nullable MpiJobStatus in(KubeflowStatus status) {
    String text =
        status.condition(CONDITION).map(KubeflowStatus.JobCondition::message).orElse(null);
    try {
      return text == null ? null : JSON.readValue(text, MpiJobStatus.class);
    } catch (JsonProcessingException e) {
      return null;
    }
  }
}
