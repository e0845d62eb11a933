package dev.rankwire.runtime.registry;

/** The counters of one transport's messages. */
public enum TransportCounters {
  SELF(
      Counter.SELF_EAGER_SENDS,
      Counter.SELF_EAGER_BYTES,
      Counter.SELF_RENDEZVOUS_SENDS,
      Counter.SELF_RENDEZVOUS_BYTES,
      Counter.SELF_ARRIVALS,
      Counter.SELF_ARRIVED_BYTES),
  SHM(
      Counter.SHM_EAGER_SENDS,
      Counter.SHM_EAGER_BYTES,
      Counter.SHM_RENDEZVOUS_SENDS,
      Counter.SHM_RENDEZVOUS_BYTES,
      Counter.SHM_ARRIVALS,
      Counter.SHM_ARRIVED_BYTES),
  TCP(
      Counter.TCP_EAGER_SENDS,
      Counter.TCP_EAGER_BYTES,
      Counter.TCP_RENDEZVOUS_SENDS,
      Counter.TCP_RENDEZVOUS_BYTES,
      Counter.TCP_ARRIVALS,
      Counter.TCP_ARRIVED_BYTES),
  VERBS(
      Counter.VERBS_EAGER_SENDS,
      Counter.VERBS_EAGER_BYTES,
      Counter.VERBS_RENDEZVOUS_SENDS,
      Counter.VERBS_RENDEZVOUS_BYTES,
      Counter.VERBS_ARRIVALS,
      Counter.VERBS_ARRIVED_BYTES);

  private final Counter eagerSends;
  private final Counter eagerBytes;
  private final Counter rendezvousSends;
  private final Counter rendezvousBytes;
  private final Counter arrivals;
  private final Counter arrivedBytes;

  TransportCounters(
      Counter eagerSends,
      Counter eagerBytes,
      Counter rendezvousSends,
      Counter rendezvousBytes,
      Counter arrivals,
      Counter arrivedBytes) {
    this.eagerSends = eagerSends;
    this.eagerBytes = eagerBytes;
    this.rendezvousSends = rendezvousSends;
    this.rendezvousBytes = rendezvousBytes;
    this.arrivals = arrivals;
    this.arrivedBytes = arrivedBytes;
  }

  public void countEager(Registry registry, long bytes) {
    registry.add(eagerSends, 1);
    registry.add(eagerBytes, bytes);
  }

  public void countRendezvous(Registry registry, long bytes) {
    registry.add(rendezvousSends, 1);
    registry.add(rendezvousBytes, bytes);
  }

  public void countArrival(Registry registry, long bytes) {
    registry.add(arrivals, 1);
    registry.add(arrivedBytes, bytes);
  }
}
