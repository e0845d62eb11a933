package dev.rankwire.agent.pmix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.agent.pmi.GroupFacts;
import dev.rankwire.agent.pmi.JobServices;
import dev.rankwire.agent.pmi.KeyClient;
import dev.rankwire.agent.pmi.PodKeys;
import dev.rankwire.pmi.protocol.KeySpace;
import dev.rankwire.pmi.protocol.LinkMessage;
import dev.rankwire.pmi.protocol.NameService;
import dev.rankwire.pmi.protocol.PmixMessage.Collection;
import dev.rankwire.pmi.protocol.PmixMessage.Committed;
import dev.rankwire.pmi.protocol.PmixMessage.DirectModex;
import dev.rankwire.pmi.protocol.PmixMessage.Fence;
import dev.rankwire.pmi.protocol.PmixMessage.Lookup;
import dev.rankwire.pmi.protocol.PmixMessage.Operation;
import dev.rankwire.pmi.protocol.PmixMessage.Proc;
import dev.rankwire.pmi.protocol.PmixMessage.Publish;
import dev.rankwire.pmi.protocol.PmixMessage.Reply;
import dev.rankwire.pmi.protocol.PmixMessage.Request;
import dev.rankwire.pmi.protocol.PmixMessage.Status;
import dev.rankwire.pmi.protocol.PmixMessage.Unpublish;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Pods of two ranks, on a simulated clock, with pod 0's keys and no PMI server. */
class PmixHostTest {
  private static final List<Proc> WORLD = List.of(new Proc(0, Proc.WILDCARD));

  /** Every byte, in several pieces. */
  private static final String LONG =
      IntStream.range(0, 5000)
          .collect(StringBuilder::new, (text, i) -> text.append((char) (i % 256)), (_, _) -> {})
          .toString();

  private long now;
  private final EventLoop loop = new EventLoop(() -> now);
  private final List<PmixHost> hosts = new ArrayList<>();
  private final Map<Integer, Reply> replies = new HashMap<>();
  private final List<String> failures = new ArrayList<>();
  private int requests;
  private int messages;

  private void start(int pods) {
    List<KeyClient> clients = new ArrayList<>();
    KeySpace.Outbox outbox =
        (pod, message) -> loop.post(() -> clients.get(pod).leader().accept(message));
    KeySpace space = new KeySpace(pods, outbox);
    NameService names = new NameService();
    for (int i = 0; i < pods; i++) {
      int pod = i;
      KeyClient client = new KeyClient(loop);
      clients.add(client);
      client
          .leader()
          .connect(
              message -> {
                messages++;
                if (message instanceof LinkMessage.Name name) {
                  outbox.send(pod, names.answer(name));
                } else {
                  space.accept(pod, message);
                }
              });
      GroupFacts group =
          new GroupFacts(0, "job", 2 * pods, rank -> rank / 2, 2, 2 * pods, Map.of(), null);
      PodKeys keys = new PodKeys(group, new JobServices(client, (_, _) -> {}), client, _ -> {});
      PmixHost host =
          new PmixHost(
              loop,
              pod,
              pods,
              keys,
              message -> {
                if (message instanceof Reply reply) {
                  assertThat(replies.put(reply.id(), reply)).isNull();
                }
              },
              failures::add);
      host.add(keys, List.of());
      hosts.add(host);
    }
    pass(Duration.ZERO);
  }

  private int ask(int pod, Operation operation) {
    hosts.get(pod).accept(new Request(++requests, operation));
    loop.runReady();
    return requests;
  }

  private void pass(Duration time) {
    long end = now + time.toNanos();
    while (loop.runReady() && now < end) {
      now += Duration.ofMillis(10).toNanos();
    }
  }

  private Reply replyTo(int request) {
    pass(Duration.ofMillis(300));
    assertThat(replies).containsKey(request);
    return replies.getOrDefault(request, new Reply(0, Status.TIMEOUT, 0, ""));
  }

  @Test
  void aFenceWaitsForEveryPodAndCollectsTheirData() {
    start(3);
    for (String round : List.of("a", "b")) {
      int first = ask(2, new Fence("", WORLD, Collection.OPTIONAL, round + 2));
      int second = ask(0, new Fence("", WORLD, Collection.OPTIONAL, round + LONG));
      pass(Duration.ofSeconds(1));
      assertThat(replies).doesNotContainKeys(first, second);
      int last = ask(1, new Fence("", WORLD, Collection.OPTIONAL, round + 1));

      assertThat(List.of(first, second, last))
          .extracting(request -> replyTo(request).data())
          .containsOnly(round + LONG + round + 1 + round + 2);
    }
  }

  @Test
  void amongManyPodsAFenceCostsEachTheSameAndDataComesOnDemand() {
    int pods = Fences.MAX_COLLECTING_PODS + 1;
    start(pods);
    hosts.getLast().accept(new Committed(new Proc(0, 2 * pods - 1), LONG));
    messages = 0;
    for (int pod = 0; pod < pods; pod++) {
      ask(pod, new Fence("", WORLD, Collection.OPTIONAL, "everything"));
    }

    assertThat(replies.values()).hasSize(pods).extracting(Reply::data).containsOnly("");
    assertThat(messages).isEqualTo(pods);
    assertThat(replyTo(ask(0, new DirectModex(new Proc(0, 2 * pods - 1), 0))).data())
        .isEqualTo(LONG);
  }

  @Test
  void aFenceOfSomeRanksNeedsOnlyTheirPodsAndGivesThemOneNewContext() {
    start(3);
    List<Proc> some = List.of(new Proc(0, 2), new Proc(0, 5));
    List<Long> contexts = new ArrayList<>();
    for (int round = 0; round < 2; round++) {
      int first = ask(2, new Fence("group", some, Collection.REQUIRED, "two"));
      pass(Duration.ofSeconds(1));
      assertThat(replies).doesNotContainKey(first);
      int second = ask(1, new Fence("group", some.reversed(), Collection.REQUIRED, "one"));

      assertThat(replyTo(first).data()).isEqualTo("onetwo").isEqualTo(replyTo(second).data());
      assertThat(replyTo(first).number()).isEqualTo(replyTo(second).number());
      contexts.add(replyTo(first).number());
    }
    List<Proc> alone = List.of(new Proc(0, 0));
    contexts.add(replyTo(ask(0, new Fence("group", alone, Collection.REQUIRED, ""))).number());
    assertThat(contexts).doesNotHaveDuplicates();
  }

  @Test
  void aLookUpOnDemandWaitsForTheCommitOrItsTimeOut() {
    start(2);
    int patient = ask(0, new DirectModex(new Proc(0, 3), 0));
    int hasty = ask(0, new DirectModex(new Proc(0, 3), 2));
    pass(Duration.ofSeconds(3));
    assertThat(replies).containsOnlyKeys(hasty);
    hosts.get(1).accept(new Committed(new Proc(0, 3), "address"));

    assertThat(replyTo(hasty).status()).isEqualTo(Status.TIMEOUT);
    assertThat(replyTo(patient).data()).isEqualTo("address");
    assertThat(replyTo(ask(0, new DirectModex(new Proc(0, 4), 0))).status())
        .isEqualTo(Status.NOT_FOUND);
  }

  @Test
  void aNameLastsUntilItIsWithdrawn() {
    start(2);
    Lookup now = new Lookup("ocean", false, 0);
    assertThat(replyTo(ask(1, now)).status()).isEqualTo(Status.NOT_FOUND);
    ask(0, new Publish("ocean", LONG, false));

    assertThat(replyTo(ask(1, new Publish("ocean", "", false))).status())
        .isEqualTo(Status.DUPLICATE_KEY);
    assertThat(replyTo(ask(1, now)).data()).isEqualTo(LONG);
    assertThat(replyTo(ask(0, new Unpublish("ocean"))).status()).isEqualTo(Status.SUCCESS);
    assertThat(replyTo(ask(1, now)).status()).isEqualTo(Status.NOT_FOUND);
  }

  @Test
  void dataThatLastsUntilItIsReadGoesToOneReaderEach() {
    start(2);
    List<Integer> readers =
        List.of(ask(0, new Lookup("port", true, 0)), ask(1, new Lookup("port", true, 0)));
    ask(0, new Publish("port", "first", true));
    ask(1, new Publish("port", "second", true));

    assertThat(readers)
        .extracting(request -> replyTo(request).data())
        .containsExactlyInAnyOrder("first", "second");
  }

  @Test
  void aPodThatExceedsItsShareOfTheKeysFailsBeforeTheKeySpaceDoes() {
    start(64);
    hosts.get(1).accept(new Committed(new Proc(0, 2), "x".repeat(1 << 20)));

    assertThat(failures).singleElement().asString().contains("more than 1024 KiB");
  }
}
