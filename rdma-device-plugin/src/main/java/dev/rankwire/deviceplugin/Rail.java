package dev.rankwire.deviceplugin;

import dev.rankwire.deviceplugin.RdmaDevice.Port;

/** An active port that a pool offers, and what its device can do. */
record Rail(Port port, Capabilities capabilities) {}
