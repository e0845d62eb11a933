/** Advertises a node's RDMA devices to its kubelet, and labels the node with what they are. */
package dev.rankwire.deviceplugin;
