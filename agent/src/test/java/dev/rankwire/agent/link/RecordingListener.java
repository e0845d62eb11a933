package dev.rankwire.agent.link;

import dev.rankwire.pmi.protocol.LinkMessage;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;

/** Keeps what happens on a link, for a test's own thread to wait for. */
final class RecordingListener implements Link.Listener {
  final CompletableFuture<Link> link = new CompletableFuture<>();
  final BlockingQueue<LinkMessage> received = new LinkedBlockingQueue<>();
  final CompletableFuture<String> closed = new CompletableFuture<>();

  @Override
  public void opened(Link opened) {
    link.complete(opened);
  }

  @Override
  public void received(LinkMessage message) {
    received.add(message);
  }

  @Override
  public void closed(String reason) {
    closed.complete(reason);
  }
}
