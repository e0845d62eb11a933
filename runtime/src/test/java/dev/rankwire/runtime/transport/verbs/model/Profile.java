package dev.rankwire.runtime.transport.verbs.model;

/** What a kind of card can do. Each follows a provider of rdma-core. */
public enum Profile {
  /** ConnectX. */
  MLX5("mlx5_", 32_767, 828, 16, 1L << 30),

  /** As some of Intel's cards: no shared receive queue, and no atomics. */
  NO_SHARED_QUEUE("irdma", 0, 101, 127, 1L << 31),

  /** As Azure's MANA: it grants any inline size and ignores the flag, and has only RC. */
  IGNORES_INLINE("mana_", 0, Integer.MAX_VALUE, 16, 1L << 30);

  static final int QUEUE_DEPTH = 32_768;
  static final int COMPLETIONS = (1 << 22) - 1;
  static final int SCATTER_ENTRIES = 2;

  final String devicePrefix;
  final int sharedReceives;
  final int inlineBytes;
  final int reads;
  final long maxMessage;

  Profile(String devicePrefix, int sharedReceives, int inlineBytes, int reads, long maxMessage) {
    this.devicePrefix = devicePrefix;
    this.sharedReceives = sharedReceives;
    this.inlineBytes = inlineBytes;
    this.reads = reads;
    this.maxMessage = maxMessage;
  }

  public boolean hasAtomics() {
    return this == MLX5;
  }

  public boolean hasDatagrams() {
    return this != IGNORES_INLINE;
  }

  boolean honoursInline() {
    return this != IGNORES_INLINE;
  }
}
