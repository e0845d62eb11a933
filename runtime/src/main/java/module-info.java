/** MPI in Java. */
module dev.rankwire.runtime {
  requires static java.instrument;
  requires static jdk.jfr;
  requires static jdk.management;
  requires static org.jspecify;
  requires dev.rankwire.os;
  requires dev.rankwire.pmi.protocol;
  requires jdk.unsupported;

  exports mpi;
  exports dev.rankwire.runtime.profile to
      java.instrument;
}
