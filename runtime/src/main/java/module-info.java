/** MPI in Java. */
module dev.rankwire.runtime {
  requires static org.jspecify;
  requires dev.rankwire.pmi.protocol;
  requires jdk.unsupported;

  exports mpi;
}
