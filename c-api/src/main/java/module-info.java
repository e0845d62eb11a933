/** The Java half of libmpi.so. */
module dev.rankwire.capi {
  requires static org.jspecify;
  requires dev.rankwire.os;
  requires dev.rankwire.runtime;
}
