/** Typed bindings to the C library. Programs cannot see it: it checks no address. */
@SuppressWarnings("module") // The modules that it is exported to are compiled after it.
module dev.rankwire.os {
  requires static org.jspecify;

  exports dev.rankwire.os to
      dev.rankwire.agent,
      dev.rankwire.capi,
      dev.rankwire.runtime;
}
