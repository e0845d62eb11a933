/** Starts and watches one pod's ranks. It exports nothing, so that programs never meet it. */
module dev.rankwire.agent {
  requires static org.jspecify;
  requires dev.rankwire.os;
  requires dev.rankwire.pmi.protocol;
  requires jdk.management;
  requires jdk.unsupported;
}
