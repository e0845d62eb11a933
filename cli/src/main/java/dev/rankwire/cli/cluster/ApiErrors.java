package dev.rankwire.cli.cluster;

import dev.rankwire.pmi.protocol.Text;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.ConnectException;

/** Words a failed request for the user. */
final class ApiErrors {
  private static final int NOT_FOUND = 404;
  private static final int UNAUTHORIZED = 401;
  private static final int MAX_LENGTH = 2000;

  private ApiErrors() {}

  static String explain(KubernetesClientException failure, String server) {
    KubernetesClientException answered = null;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof KubernetesClientException inner && inner.getCode() > 0) {
        answered = inner;
      }
    }
    if (answered == null) {
      return "cannot reach the cluster at " + server + ": " + causeOf(failure);
    } else if (answered.getCode() == UNAUTHORIZED) {
      return "the cluster at " + server + " does not accept your credentials. Log in again.";
    }
    Status status = answered.getStatus();
    boolean namesAnObject =
        status != null && status.getDetails() != null && status.getDetails().getName() != null;
    if (answered.getCode() == NOT_FOUND && !namesAnObject) {
      return "the cluster at " + server + " knows no MPIJobs. Install Rankwire's chart in it.";
    }
    return status == null || status.getMessage() == null
        ? causeOf(answered)
        : Text.oneLine(status.getMessage(), MAX_LENGTH);
  }

  /** The innermost message, since the outer ones only repeat the request. */
  static String causeOf(Throwable failure) {
    String message = failure.toString();
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause.getMessage() != null) {
        message = cause.getMessage();
      } else if (cause instanceof ConnectException) {
        message = "no connection could be made";
      }
    }
    return Text.oneLine(message, MAX_LENGTH);
  }
}
