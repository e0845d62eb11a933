/** Wire formats, key space and barriers that ranks, agents and the server share. */
module dev.rankwire.pmi.protocol {
  requires static org.jspecify;

  exports dev.rankwire.pmi.protocol;
}
