package dev.rankwire.agent.pmix;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.agent.pmi.KeyClient;
import dev.rankwire.pmi.protocol.LinkMessage.NameOperation;
import dev.rankwire.pmi.protocol.PmiWire;
import dev.rankwire.pmi.protocol.PmixMessage.Lookup;
import dev.rankwire.pmi.protocol.PmixMessage.Publish;
import dev.rankwire.pmi.protocol.PmixMessage.Status;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * PMIx's published data, in pod 0's name service. A name's port is two marks, for how long it lasts
 * and where its data is, and then the data or the key that has it.
 */
final class PublishedNames {
  /** Keeps them apart from PMI's, whose ports have another form. */
  private static final String PREFIX = "pmix ";

  private static final char UNTIL_READ = '1';
  private static final char LASTING = '*';
  private static final char HERE = '=';
  private static final char IN_KEY = '>';
  private static final int MARKS = 2;

  /** As long as Open MPI waits for the other side of a connection. */
  private static final int TURN_SECONDS = 600;

  private final EventLoop loop;
  private final KeyClient names;
  private final LongValues values;
  private final int pod;
  private int longOnes;

  PublishedNames(EventLoop loop, KeyClient names, LongValues values, int pod) {
    this.loop = loop;
    this.names = names;
    this.values = values;
    this.pod = pod;
  }

  /** Several groups may connect to one port, so data that lasts until it is read waits its turn. */
  void publish(Publish request, Consumer<Status> asker) {
    String port = (request.untilRead() ? UNTIL_READ : LASTING) + placeOf(request.data());
    Poll.start(
        loop,
        TURN_SECONDS,
        poll ->
            ask(
                NameOperation.PUBLISH,
                request.name(),
                port,
                taken -> {
                  if (taken.isEmpty() && request.untilRead()) {
                    poll.again();
                  } else {
                    asker.accept(taken.isPresent() ? Status.SUCCESS : Status.DUPLICATE_KEY);
                  }
                }),
        () -> asker.accept(Status.DUPLICATE_KEY));
  }

  void lookUp(Lookup request, BiConsumer<Status, String> asker) {
    Poll.start(
        loop,
        request.timeoutSeconds(),
        poll ->
            take(
                request.name(),
                port -> {
                  if (port.isPresent()) {
                    read(port.get(), data -> asker.accept(Status.SUCCESS, data));
                  } else if (request.waits()) {
                    poll.again();
                  } else {
                    asker.accept(Status.NOT_FOUND, "");
                  }
                }),
        () -> asker.accept(Status.TIMEOUT, ""));
  }

  void unpublish(String name, Consumer<Status> asker) {
    ask(
        NameOperation.UNPUBLISH,
        name,
        "",
        port -> asker.accept(port.isPresent() ? Status.SUCCESS : Status.NOT_FOUND));
  }

  /** Of several that find data which lasts until it is read, the one that withdraws it gets it. */
  private void take(String name, Consumer<Optional<String>> asker) {
    ask(
        NameOperation.LOOKUP,
        name,
        "",
        port -> {
          if (port.isPresent() && port.get().charAt(0) == UNTIL_READ) {
            ask(NameOperation.UNPUBLISH, name, "", asker);
          } else {
            asker.accept(port);
          }
        });
  }

  private String placeOf(String data) {
    if (MARKS + data.length() <= PmiWire.MAX_VALUE_LENGTH) {
      return HERE + data;
    }
    String key = "published/" + pod + "/" + longOnes++;
    values.put(key, data);
    return IN_KEY + key;
  }

  private void read(String port, Consumer<String> asker) {
    if (port.charAt(1) == HERE) {
      asker.accept(port.substring(MARKS));
    } else {
      values.await(port.substring(MARKS), asker);
    }
  }

  private void ask(
      NameOperation operation, String name, String port, Consumer<Optional<String>> asker) {
    names.name(operation, PREFIX + name, port, asker);
  }
}
