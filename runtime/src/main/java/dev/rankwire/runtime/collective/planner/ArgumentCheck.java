package dev.rankwire.runtime.collective.planner;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.rankwire.runtime.collective.alltoall.LinearAlltoall;
import dev.rankwire.runtime.collective.plan.Blocks;
import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.PlanBuffers;
import dev.rankwire.runtime.collective.plan.Step;
import dev.rankwire.runtime.collective.plan.Team;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The prologue of a collective under {@code RANKWIRE_CHECK}. Each rank tells every peer what it
 * called and how much its plan would send there, and then what it found wrong, so that all fail
 * together before any data moves. Cost: two all-to-alls of short blocks.
 */
public final class ArgumentCheck {
  private static final int TEXT_BYTES = 248;

  // A claim is the call in words, and then two counts of bytes.
  private static final int SENT = TEXT_BYTES;
  private static final int EXPECTED = SENT + Long.BYTES;
  private static final int CLAIM_BYTES = EXPECTED + Long.BYTES;

  private static final int VERDICT_BYTES = 3 * TEXT_BYTES;

  private final Plan plan;
  private final Team peers;
  private final String call;
  private final ByteBuffer myClaims;
  private final ByteBuffer claims;
  private final ByteBuffer myVerdict = ByteBuffer.allocate(VERDICT_BYTES);
  private final ByteBuffer verdicts;

  private int bodyStart;

  private ArgumentCheck(Plan plan, Team peers, String call) {
    this.plan = plan;
    this.peers = peers;
    this.call = call.substring(0, Math.min(call.length(), TEXT_BYTES));
    myClaims = ByteBuffer.allocate(peers.size() * CLAIM_BYTES);
    claims = ByteBuffer.allocate(peers.size() * CLAIM_BYTES);
    verdicts = ByteBuffer.allocate(peers.size() * VERDICT_BYTES);
  }

  /** Adds the prologue. The collective's own steps must follow it. */
  public static void plan(
      Plan plan, PlanBuffers buffers, CommunicatorPlanner planner, CollectiveArguments call) {
    String operation = call.reduction() == null ? "" : " with " + call.reduction();
    new ArgumentCheck(plan, planner.peers(), planner.describe(call) + operation).addSteps(buffers);
  }

  private void addSteps(PlanBuffers buffers) {
    plan.run(this::claim);
    exchange(buffers, myClaims, CLAIM_BYTES, claims, CLAIM_BYTES);
    plan.run(this::judge);
    exchange(buffers, myVerdict, 0, verdicts, VERDICT_BYTES);
    plan.run(this::conclude);
    plan.stopIfFailed();
    bodyStart = plan.length();
  }

  private void exchange(PlanBuffers buffers, ByteBuffer in, int stride, ByteBuffer out, int bytes) {
    Blocks from = plan.blocks().addEvenly(buffers.add(Region.of(in)), stride, bytes, peers.size());
    Blocks to = plan.blocks(buffers.add(Region.of(out)), bytes, peers.size());
    LinearAlltoall.plan(plan, peers, from, to);
    plan.await();
  }

  private void claim() {
    Arrays.fill(myClaims.array(), (byte) 0);
    for (int peer = 0; peer < peers.size(); peer++) {
      putText(myClaims, peer * CLAIM_BYTES, call);
    }
    for (int i = bodyStart; i < plan.length(); i++) {
      Step step = plan.step(i);
      boolean sends = step.action == Step.Action.SEND;
      if ((sends || step.action.receives()) && step.communicator == peers.communicator()) {
        int at = step.peer * CLAIM_BYTES + (sends ? SENT : EXPECTED);
        myClaims.putLong(at, myClaims.getLong(at) + step.bytes);
      }
    }
  }

  private void judge() {
    putText(myVerdict, 0, firstDisagreement());
  }

  private String firstDisagreement() {
    String me = "rank " + peers.communicator().rank();
    for (int peer = 0; peer < peers.size(); peer++) {
      String theirs = text(claims, peer * CLAIM_BYTES, TEXT_BYTES);
      if (!theirs.equals(call)) {
        return me + " called " + call + ", but " + name(peer) + " called " + theirs;
      }
    }
    // Both ends judge, so that on an intercommunicator each can tell the other's whole group.
    for (int peer = 0; peer < peers.size(); peer++) {
      int at = peer * CLAIM_BYTES;
      if (claims.getLong(at + SENT) != myClaims.getLong(at + EXPECTED)) {
        return mismatch(name(peer), claims.getLong(at + SENT), me, myClaims.getLong(at + EXPECTED));
      }
      if (myClaims.getLong(at + SENT) != claims.getLong(at + EXPECTED)) {
        return mismatch(me, myClaims.getLong(at + SENT), name(peer), claims.getLong(at + EXPECTED));
      }
    }
    return "";
  }

  private String mismatch(String sender, long sent, String receiver, long expected) {
    return ("in " + call + ", " + sender + " would send " + sent)
        + (" bytes to " + receiver + ", which expects " + expected);
  }

  private void conclude() {
    String verdict = text(myVerdict, 0, VERDICT_BYTES);
    for (int peer = 0; peer < peers.size() && verdict.isEmpty(); peer++) {
      verdict = text(verdicts, peer * VERDICT_BYTES, VERDICT_BYTES);
    }
    if (!verdict.isEmpty()) {
      throw new MpiFailure(ErrorClass.NOT_SAME, "ranks disagree on a collective: " + verdict);
    }
  }

  private String name(int peer) {
    return "rank " + peer + (peers.me() == Team.OUTSIDE ? " of the other group" : "");
  }

  private static void putText(ByteBuffer buffer, int at, String text) {
    buffer.put(at, text.getBytes(US_ASCII));
  }

  /** The zeros that pad a text are trimmed. */
  private static String text(ByteBuffer buffer, int at, int length) {
    return US_ASCII.decode(buffer.slice(at, length)).toString().trim();
  }
}
