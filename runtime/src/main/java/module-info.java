/** MPI in Java. */
@SuppressWarnings("module") // The modules that it is exported to are compiled after it.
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
      dev.rankwire.capi,
      java.instrument;
  exports dev.rankwire.runtime.error to
      dev.rankwire.capi,
      dev.rankwire.mpj;
  exports dev.rankwire.runtime.jit to
      dev.rankwire.capi;
  exports dev.rankwire.runtime.memory to
      dev.rankwire.capi,
      dev.rankwire.mpj;
  exports dev.rankwire.runtime.datatype to
      dev.rankwire.mpj;
  exports dev.rankwire.runtime.membership to
      dev.rankwire.mpj;
  exports dev.rankwire.runtime.messaging to
      dev.rankwire.mpj;
  exports dev.rankwire.runtime.messaging.progress to
      dev.rankwire.mpj;

  opens mpi to
      dev.rankwire.capi,
      dev.rankwire.mpj;
}
