/** Starts programs written for MPJ Express, and translates their calls. */
module dev.rankwire.mpj {
  requires static org.jspecify;
  requires dev.rankwire.pmi.protocol;
  requires dev.rankwire.runtime;

  exports dev.rankwire.mpj;
}
