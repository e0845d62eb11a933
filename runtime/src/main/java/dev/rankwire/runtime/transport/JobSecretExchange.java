package dev.rankwire.runtime.transport;

import dev.rankwire.runtime.bootstrap.Bootstrap;

/**
 * Distributes rank 0's {@link JobSecret} through the PMI key space. Only one attempt of one job can
 * read that, so a process that knows the secret belongs to this job and this attempt.
 */
public final class JobSecretExchange {
  private static final String PMI_KEY = "rankwire-secret";

  private JobSecretExchange() {}

  /** Collective: every rank of the job calls it, and it costs one fence. */
  public static JobSecret run(Bootstrap bootstrap) {
    if (bootstrap.rank() == 0) {
      bootstrap.put(PMI_KEY, JobSecret.generate().format());
    }
    bootstrap.fence();
    String hex = bootstrap.get(PMI_KEY);
    if (hex == null) {
      throw new TransportException("rank 0 published no job secret: is it a Rankwire program?");
    }
    return JobSecret.parse(hex);
  }
}
