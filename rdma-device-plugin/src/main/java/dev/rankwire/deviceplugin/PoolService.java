package dev.rankwire.deviceplugin;

import dev.rankwire.deviceplugin.v1beta1.AllocateRequest;
import dev.rankwire.deviceplugin.v1beta1.AllocateResponse;
import dev.rankwire.deviceplugin.v1beta1.ContainerResponse;
import dev.rankwire.deviceplugin.v1beta1.Device;
import dev.rankwire.deviceplugin.v1beta1.DeviceList;
import dev.rankwire.deviceplugin.v1beta1.DevicePluginGrpc;
import dev.rankwire.deviceplugin.v1beta1.Empty;
import dev.rankwire.deviceplugin.v1beta1.Options;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;

/** Answers the kubelet's calls about one pool. */
final class PoolService extends DevicePluginGrpc.DevicePluginImplBase {
  private final Pool pool;
  private final List<String> shareIds = new ArrayList<>();
  private final Set<StreamObserver<DeviceList>> watchers = new CopyOnWriteArraySet<>();
  private Offer offer = Offer.NOTHING;

  PoolService(Pool pool) {
    this.pool = pool;
    // The kubelet remembers who holds which id, so they must be the same after a restart.
    for (int share = 0; share < pool.shares(); share++) {
      shareIds.add("share-" + share);
    }
  }

  synchronized Offer offer() {
    return offer;
  }

  synchronized void publish(Offer next) {
    DeviceList before = shares();
    offer = next;
    DeviceList after = shares();
    if (!after.equals(before)) {
      watchers.forEach(watcher -> watcher.onNext(after));
    }
  }

  boolean isWatched() {
    return !watchers.isEmpty();
  }

  @Override
  public void getDevicePluginOptions(Empty request, StreamObserver<Options> response) {
    response.onNext(Options.getDefaultInstance());
    response.onCompleted();
  }

  @Override
  public synchronized void listAndWatch(Empty request, StreamObserver<DeviceList> watcher) {
    ((ServerCallStreamObserver<DeviceList>) watcher)
        .setOnCancelHandler(() -> watchers.remove(watcher));
    watchers.add(watcher);
    watcher.onNext(shares());
  }

  @Override
  public void allocate(AllocateRequest request, StreamObserver<AllocateResponse> response) {
    Offer current = offer();
    if (!current.healthy()) {
      response.onError(refusal(Status.FAILED_PRECONDITION, current.summary()));
      return;
    }
    var granted = AllocateResponse.newBuilder();
    for (var container : request.getContainersList()) {
      if (!shareIds.containsAll(container.getDeviceIdsList())) {
        response.onError(
            refusal(Status.NOT_FOUND, "no such share: " + container.getDeviceIdsList()));
        return;
      }
      granted.addContainers(grant(current));
    }
    response.onNext(granted.build());
    response.onCompleted();
  }

  private RuntimeException refusal(Status status, String reason) {
    return status.withDescription(pool.resource() + ": " + reason).asRuntimeException();
  }

  private static ContainerResponse grant(Offer offer) {
    var grant = ContainerResponse.newBuilder();
    for (String file : offer.deviceFiles()) {
      grant.addDevicesBuilder().setHostPath(file).setContainerPath(file).setPermissions("rw");
    }
    return grant.build();
  }

  private DeviceList shares() {
    var list = DeviceList.newBuilder();
    if (!offer.devices().isEmpty()) {
      var share = Device.newBuilder().setHealth(offer.healthy() ? "Healthy" : "Unhealthy");
      offer.numaNodes().forEach(node -> share.getTopologyBuilder().addNodesBuilder().setId(node));
      shareIds.forEach(id -> list.addDevices(share.setId(id)));
    }
    return list.build();
  }
}
