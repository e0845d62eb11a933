package dev.rankwire.deviceplugin;

import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.rankwire.deviceplugin.v1beta1.AllocateRequest;
import dev.rankwire.deviceplugin.v1beta1.ContainerRequest;
import dev.rankwire.deviceplugin.v1beta1.Device;
import dev.rankwire.deviceplugin.v1beta1.DeviceFile;
import dev.rankwire.deviceplugin.v1beta1.DeviceList;
import dev.rankwire.deviceplugin.v1beta1.DevicePluginGrpc;
import dev.rankwire.deviceplugin.v1beta1.Empty;
import dev.rankwire.deviceplugin.v1beta1.NumaNode;
import dev.rankwire.deviceplugin.v1beta1.RegisterRequest;
import dev.rankwire.deviceplugin.v1beta1.RegistrationGrpc;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The test plays the kubelet, over real sockets. */
class DevicePluginTest {
  private static final Capabilities NOT_ASKED = new Capabilities.Unknown("no library");
  private static final String ONE_POOL = "[{\"resource\": \"rankwire.dev/rdma\", \"shares\": 3}]";

  @TempDir Path sys;
  @TempDir Path folder;

  private final UnixSockets sockets = new UnixSockets();
  private final List<RegisterRequest> registrations = new CopyOnWriteArrayList<>();
  private final Map<String, Capabilities> answers = new HashMap<>();
  private SysfsTree tree;
  private Server kubelet;
  private DevicePlugin plugin;
  private ManagedChannel channel;

  @BeforeEach
  void startKubelet() throws IOException {
    tree = new SysfsTree(sys);
    kubelet =
        sockets.serve(
            folder.resolve("kubelet.sock"),
            new RegistrationGrpc.RegistrationImplBase() {
              @Override
              public void register(RegisterRequest request, StreamObserver<Empty> response) {
                registrations.add(request);
                response.onNext(Empty.getDefaultInstance());
                response.onCompleted();
              }
            });
  }

  @AfterEach
  void stop() throws InterruptedException {
    if (channel != null) {
      channel.shutdownNow();
    }
    plugin.stop();
    kubelet.shutdownNow().awaitTermination();
    sockets.close();
  }

  @Test
  void advertisesSharesWithTheNumaNodesOfItsDevices() throws Exception {
    tree.addCard(0, "Ethernet", 1);
    tree.addCard(1, "Ethernet", 0);
    start(ONE_POOL);

    assertThat(registrations.getFirst().getVersion()).isEqualTo("v1beta1");
    assertThat(registrations.getFirst().getResourceName()).isEqualTo("rankwire.dev/rdma");
    List<Device> shares = watch().next().getDevicesList();
    assertThat(shares).extracting(Device::getId).containsExactly("share-0", "share-1", "share-2");
    assertThat(shares).extracting(Device::getHealth).containsOnly("Healthy");
    assertThat(shares.getFirst().getTopology().getNodesList())
        .extracting(NumaNode::getId)
        .containsExactly(0L, 1L);
  }

  @Test
  void leavesOutADeviceThatRanksCouldNotUse() throws Exception {
    tree.addCard(0, "Ethernet", 0);
    tree.addCard(1, "Ethernet", 1);
    answers.put("mlx5_0", new Capabilities.Unusable("it has no reliable connections"));
    start(ONE_POOL);

    assertThat(plugin.refresh()).extracting(rail -> rail.port().name()).containsExactly("mlx5_1/1");
    assertThat(watch().next().getDevices(0).getTopology().getNodesList())
        .extracting(NumaNode::getId)
        .containsExactly(1L);
  }

  @Test
  void givesNoTopologyWhereTheKernelKnowsNone() throws Exception {
    tree.addCard(0, "Ethernet", -1);
    start(ONE_POOL);
    assertThat(watch().next().getDevices(0).hasTopology()).isFalse();
  }

  @Test
  void eachPoolHandsOverOnlyItsOwnCabledDevices() throws Exception {
    tree.addCard(0, "Ethernet", 0);
    tree.addCard(1, "InfiniBand", 0);
    tree.addCard(2, "Ethernet", 0);
    tree.setActive("mlx5_2", false);
    tree.write("class/misc/rdma_cm/dev", "10:124");
    start(
        """
        [{"resource": "example.com/roce", "linkLayers": ["Ethernet"]},
         {"resource": "example.com/ib", "linkLayers": ["InfiniBand"]}]
        """);

    assertThat(allocate(0, "share-0"))
        .containsExactly("/dev/infiniband/uverbs0", "/dev/infiniband/rdma_cm");
    assertThat(allocate(1, "share-0"))
        .containsExactly("/dev/infiniband/uverbs1", "/dev/infiniband/rdma_cm");
    assertThatThrownBy(() -> allocate(0, "share-64")).hasMessageContaining("no such share");
  }

  @Test
  void isUnhealthyForAsLongAsALostPortStaysDown() throws Exception {
    tree.addSoftRoce(0);
    tree.addSoftRoce(1);
    start(ONE_POOL);
    Iterator<DeviceList> updates = watch();
    assertThat(updates.next().getDevices(0).getHealth()).isEqualTo("Healthy");

    tree.setActive("rxe1", false);
    plugin.refresh();
    assertThat(plugin.refresh()).extracting(rail -> rail.port().name()).containsExactly("rxe0/1");
    assertThat(updates.next().getDevicesList())
        .extracting(Device::getHealth)
        .containsOnly("Unhealthy");
    assertThatThrownBy(() -> stub().allocate(request("share-0")))
        .hasMessageContaining("the link is down on [rxe1/1]");

    tree.setActive("rxe1", true);
    plugin.refresh();
    assertThat(updates.next().getDevicesList())
        .extracting(Device::getHealth)
        .containsOnly("Healthy");
  }

  @Test
  void isUnhealthyWithNoActivePort() throws Exception {
    tree.addSoftRoce(0);
    tree.setActive("rxe0", false);
    start(ONE_POOL);
    assertThat(watch().next().getDevices(0).getHealth()).isEqualTo("Unhealthy");
  }

  @Test
  void leavesOutIwarpCards() throws Exception {
    tree.addCard(0, "Ethernet", 0);
    tree.write("class/infiniband/mlx5_0/node_type", "4: RNIC");
    start(ONE_POOL);
    assertThat(registrations).isEmpty();
  }

  @Test
  void idlesWithoutADeviceAndFollowsHotPlug() throws Exception {
    start(ONE_POOL);
    assertThat(registrations).isEmpty();
    assertThat(folder.toFile().list()).containsExactly("kubelet.sock");

    tree.addSoftRoce(0);
    plugin.refresh();
    assertThat(allocate(0, "share-2")).containsExactly("/dev/infiniband/uverbs0");
    Iterator<DeviceList> updates = watch();
    assertThat(updates.next().getDevicesCount()).isEqualTo(3);

    tree.unplug("rxe0");
    plugin.refresh();
    assertThat(updates.next().getDevicesCount()).isZero();
  }

  @Test
  void registersAgainAfterTheKubeletRestarts() throws Exception {
    tree.addSoftRoce(0);
    start(ONE_POOL);
    kubelet.shutdownNow().awaitTermination();
    Files.delete(folder.resolve(registrations.getFirst().getEndpoint()));
    plugin.refresh();

    startKubelet();
    plugin.refresh();
    assertThat(registrations).hasSize(2);
    assertThat(watch().next().getDevicesCount()).isEqualTo(3);
  }

  @Test
  void registersAgainOnlyWhenNobodyWatches() throws Exception {
    tree.addSoftRoce(0);
    start(ONE_POOL);
    refreshPastThePatience();
    assertThat(registrations).hasSize(2);

    assertThat(watch().hasNext()).isTrue();
    refreshPastThePatience();
    assertThat(registrations).hasSize(2);

    channel.shutdownNow();
    await()
        .atMost(60, SECONDS)
        .until(() -> !plugin.refresh().isEmpty() && registrations.size() == 3);
  }

  private void refreshPastThePatience() throws InterruptedException {
    for (int i = 0; i <= PoolEndpoint.REFRESHES_TO_AWAIT_WATCH; i++) {
      plugin.refresh();
    }
  }

  private void start(String pools) throws InterruptedException {
    DeviceQueries queries =
        devices ->
            devices.stream()
                .map(RdmaDevice::name)
                .collect(toMap(name -> name, name -> answers.getOrDefault(name, NOT_ASKED)));
    plugin = new DevicePlugin(new Sysfs(sys), queries, folder, PoolsParser.parse(pools));
    plugin.refresh();
  }

  private void connect(int registration) {
    if (channel != null) {
      channel.shutdownNow();
    }
    channel = sockets.connect(folder.resolve(registrations.get(registration).getEndpoint()));
  }

  private DevicePluginGrpc.DevicePluginBlockingStub stub() {
    return DevicePluginGrpc.newBlockingStub(channel);
  }

  private Iterator<DeviceList> watch() {
    connect(0);
    return stub().listAndWatch(Empty.getDefaultInstance());
  }

  private List<String> allocate(int registration, String share) {
    connect(registration);
    return stub().allocate(request(share)).getContainers(0).getDevicesList().stream()
        .map(DeviceFile::getHostPath)
        .toList();
  }

  private static AllocateRequest request(String share) {
    return AllocateRequest.newBuilder()
        .addContainers(ContainerRequest.newBuilder().addDeviceIds(share))
        .build();
  }
}
