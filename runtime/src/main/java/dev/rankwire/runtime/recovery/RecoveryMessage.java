package dev.rankwire.runtime.recovery;

import java.nio.ByteBuffer;

/**
 * A control message of revoke, agree or disconnect. It holds all that a reply needs, because the
 * receiver may have freed the communicator.
 *
 * @param from the sender's index in the {@link MemberList}
 * @param to the receiver's
 * @param replyContext the context by which the sender knows the communicator
 * @param round how many agreements the communicator has had before this one
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record RecoveryMessage(Kind kind, int from, int to, int replyContext, int round, byte[] ballot) {
  static final byte[] NO_BALLOT = {};

  private static final int HEADER_BYTES = 5 * Integer.BYTES;

  /** What the message says. */
  enum Kind {
    /** The communicator is revoked; pass it on. */
    REVOKED,
    /** The sender cannot pass that on, for it has freed the communicator or not yet made it. */
    ABSENT,
    /** The merged ballot of the sender and of all below it. */
    PROPOSAL,
    /** The sender has become the receiver's parent, and wants the decision if there is one. */
    DECISION_REQUEST,
    /** The ballot that was decided. */
    DECISION,
    /** The sender has disconnected from the communicator, or has failed to make it. */
    DISCONNECTED
  }

  RecoveryMessage reply(Kind replyKind, int ownContext, byte[] content) {
    return new RecoveryMessage(replyKind, to, from, ownContext, round, content);
  }

  @SuppressWarnings("EnumOrdinal") // A job's ranks prove that they run one version.
  byte[] encode() {
    ByteBuffer out = ByteBuffer.allocate(HEADER_BYTES + ballot.length).putInt(kind.ordinal());
    return out.putInt(from).putInt(to).putInt(replyContext).putInt(round).put(ballot).array();
  }

  @SuppressWarnings("EnumOrdinal")
  static RecoveryMessage decode(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    byte[] ballot = new byte[bytes.length - HEADER_BYTES];
    in.get(HEADER_BYTES, ballot);
    Kind kind = Kind.values()[in.getInt()];
    return new RecoveryMessage(kind, in.getInt(), in.getInt(), in.getInt(), in.getInt(), ballot);
  }
}
