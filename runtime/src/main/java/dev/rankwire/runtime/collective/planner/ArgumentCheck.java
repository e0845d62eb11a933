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

  // A summary is the call in words, and then the bytes sent to and expected from the peer.
  private static final int SENT = TEXT_BYTES;
  private static final int EXPECTED = SENT + Long.BYTES;
  private static final int SUMMARY_BYTES = EXPECTED + Long.BYTES;

  private static final int REPORT_BYTES = 3 * TEXT_BYTES;

  private final Plan plan;
  private final Team peers;
  private final String call;
  private final ByteBuffer mySummaries;
  private final ByteBuffer summaries;
  private final ByteBuffer myReport = ByteBuffer.allocate(REPORT_BYTES);
  private final ByteBuffer reports;

  private int bodyStart;

  private ArgumentCheck(Plan plan, Team peers, String call) {
    this.plan = plan;
    this.peers = peers;
    this.call = call.substring(0, Math.min(call.length(), TEXT_BYTES));
    mySummaries = ByteBuffer.allocate(peers.size() * SUMMARY_BYTES);
    summaries = ByteBuffer.allocate(peers.size() * SUMMARY_BYTES);
    reports = ByteBuffer.allocate(peers.size() * REPORT_BYTES);
  }

  /** Adds the prologue. The collective's own steps must follow it. */
  public static void plan(
      Plan plan, PlanBuffers buffers, CommunicatorPlanner planner, CollectiveArguments call) {
    String operation = call.reduction() == null ? "" : " with " + call.reduction();
    new ArgumentCheck(plan, planner.peers(), planner.describe(call) + operation).addSteps(buffers);
  }

  private void addSteps(PlanBuffers buffers) {
    plan.run(this::summarize);
    exchange(buffers, mySummaries, SUMMARY_BYTES, summaries, SUMMARY_BYTES);
    plan.run(this::compare);
    exchange(buffers, myReport, 0, reports, REPORT_BYTES);
    plan.run(this::failIfAnyReports);
    plan.stopIfFailed();
    bodyStart = plan.length();
  }

  private void exchange(PlanBuffers buffers, ByteBuffer in, int stride, ByteBuffer out, int bytes) {
    Blocks from = plan.blocks().addEvenly(buffers.add(Region.of(in)), stride, bytes, peers.size());
    Blocks to = plan.blocks(buffers.add(Region.of(out)), bytes, peers.size());
    LinearAlltoall.plan(plan, peers, from, to);
    plan.await();
  }

  private void summarize() {
    Arrays.fill(mySummaries.array(), (byte) 0);
    for (int peer = 0; peer < peers.size(); peer++) {
      putText(mySummaries, peer * SUMMARY_BYTES, call);
    }
    for (int i = bodyStart; i < plan.length(); i++) {
      Step step = plan.step(i);
      boolean sends = step.action == Step.Action.SEND;
      if ((sends || step.action.receives()) && step.communicator == peers.communicator()) {
        int at = step.peer * SUMMARY_BYTES + (sends ? SENT : EXPECTED);
        mySummaries.putLong(at, mySummaries.getLong(at) + step.bytes);
      }
    }
  }

  private void compare() {
    putText(myReport, 0, firstDisagreement());
  }

  private String firstDisagreement() {
    String me = "rank " + peers.communicator().rank();
    for (int peer = 0; peer < peers.size(); peer++) {
      String theirs = text(summaries, peer * SUMMARY_BYTES, TEXT_BYTES);
      if (!theirs.equals(call)) {
        return me + " called " + call + ", but " + name(peer) + " called " + theirs;
      }
    }
    // Both ends compare, so that on an intercommunicator each can report to the other's whole
    // group.
    for (int peer = 0; peer < peers.size(); peer++) {
      int at = peer * SUMMARY_BYTES;
      if (summaries.getLong(at + SENT) != mySummaries.getLong(at + EXPECTED)) {
        return mismatch(
            name(peer), summaries.getLong(at + SENT), me, mySummaries.getLong(at + EXPECTED));
      }
      if (mySummaries.getLong(at + SENT) != summaries.getLong(at + EXPECTED)) {
        return mismatch(
            me, mySummaries.getLong(at + SENT), name(peer), summaries.getLong(at + EXPECTED));
      }
    }
    return "";
  }

  private String mismatch(String sender, long sent, String receiver, long expected) {
    return ("in " + call + ", " + sender + " would send " + sent)
        + (" bytes to " + receiver + ", which expects " + expected);
  }

  private void failIfAnyReports() {
    String report = text(myReport, 0, REPORT_BYTES);
    for (int peer = 0; peer < peers.size() && report.isEmpty(); peer++) {
      report = text(reports, peer * REPORT_BYTES, REPORT_BYTES);
    }
    if (!report.isEmpty()) {
      throw new MpiFailure(ErrorClass.NOT_SAME, "ranks disagree on a collective: " + report);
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
