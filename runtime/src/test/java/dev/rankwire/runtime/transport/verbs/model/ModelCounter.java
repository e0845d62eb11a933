package dev.rankwire.runtime.transport.verbs.model;

/** What the model counts for each process. */
public enum ModelCounter {
  /** Calls of {@code ibv_post_send}. */
  DOORBELLS,
  WORK_REQUESTS,
  /** The most work requests that one send queue has held. */
  PEAK_IN_FLIGHT,
  /** Calls of {@code ibv_post_recv} and {@code ibv_post_srq_recv}. */
  RECEIVE_POSTS,
  RECEIVE_BUFFERS_POSTED,
  /** Sends of this process that found no receive buffer at first. */
  RECEIVER_NOT_READY,
  /** Buffers of a shared queue whose completions went with a destroyed queue pair. */
  LOST_RECEIVES,
  POLLS,
  REGISTRATIONS,
  RELAXED_REGISTRATIONS,
  /** Whole pages of every registration and every queue, as the kernel counts them. */
  PINNED_BYTES,
  PEAK_PINNED_BYTES,
  QUEUE_PAIRS_MADE,
  QUEUE_PAIRS_DESTROYED,
  COMPLETION_QUEUES_MADE,
  /** Connections and address handles whose packets have a global routing header. */
  GLOBAL_ROUTES,
  /** Work requests that ran out of retries. */
  TIME_OUTS,
  ATOMICS
}
