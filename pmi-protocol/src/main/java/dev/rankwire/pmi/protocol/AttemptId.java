package dev.rankwire.pmi.protocol;

/** One set of a job's pods: the job's UID, and a number that the job never uses twice. */
public record AttemptId(String jobUid, int attempt) {
  @Override
  public String toString() {
    return jobUid + "/" + attempt;
  }
}
