package dev.rankwire.cli.why;

import dev.rankwire.crds.Reason;

/**
 * What to do about each reason in a job's status. {@code JOB} and {@code POD} stand for the job and
 * the pod that failed.
 */
final class Remedies {
  private Remedies() {}

  /** Empty where there is nothing to do. */
  static String of(Reason reason) {
    return switch (reason) {
      case DoesNotFit ->
          "Waiting will not help unless the cluster grows. Ask for fewer or smaller pods, or relax"
              + " the node selector, the tolerations, spec.scheduling or spec.rdma.mode.";
      case Unschedulable, WaitingForTurn ->
          "It will start when other pods make room. To start sooner, ask for fewer or smaller pods.";
      case Queued ->
          "A queue or a scheduling gate holds it back. With Kueue, see: kubectl get workloads";
      case Evicted -> "It goes back into its queue. This uses up no restart and no deadline.";
      case Deactivated ->
          "Whoever may edit its Workload can let it go on. To start afresh, change spec.runId.";
      case QuotaExceeded ->
          "Ask for less, or wait for other pods to end. See: kubectl describe resourcequota";
      case CreationRefused, InvalidSpec ->
          "Correct the template, and change spec.runId in the same edit.";
      case ImageUnavailable ->
          "Check the image's name and tag, and the template's imagePullSecrets.";
      case ContainerCannotStart ->
          "Check the Secrets and ConfigMaps that the template names, and its securityContext.";
      case ServerUnreachable ->
          "The pods must be able to reach DNS and the operator's Service. See: kubectl get networkpolicy";
      case StartupTimeout -> "If the pods were only slow, raise spec.startupTimeoutSeconds.";
      case OutOfMemory ->
          "Raise the container's memory limit, or lower spec.ranksPerPod. A pod's ranks share it.";
      case OutOfDisk -> "Raise the limit on ephemeral-storage, or write to a volume.";
      case AgentDidNotRun ->
          "The image needs glibc, which Alpine lacks, and an entrypoint must run its arguments.";
      case AwaitingContainers ->
          "The job ends when that container does. One that never ends should be a native sidecar:"
              + " an init container with restartPolicy: Always.";
      case InitContainerFailed -> "See its log: kubectl logs POD --all-containers";
      case ContainerFailed ->
          "For the ranks' output: rankwire logs JOB. For every container's: kubectl logs POD --all-containers";
      case RankFailed, AgentFailed, ContainerKilled -> "For all the output: rankwire logs JOB";
      case PodDeleted, PodDisrupted, PodTerminated, PodUnreachable, NodeLost ->
          "The program is not at fault. spec.failurePolicy.maxDisruptions limits such restarts.";
      case DeadlineExceeded, PodDeadlineExceeded ->
          "Raise activeDeadlineSeconds, or ask why while it runs, to see whether it is stuck.";
      case Shrinking, Growing -> "It goes on at the new size. This uses up no restart.";
      case Suspended -> "To go on: rankwire resume JOB";
      default -> "";
    };
  }
}
