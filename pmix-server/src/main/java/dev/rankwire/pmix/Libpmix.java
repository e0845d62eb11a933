package dev.rankwire.pmix;

/**
 * The functions of libpmix, and of the C library below it, that the server calls. Every pointer is
 * a {@code long}, since each kind of converted argument delays the start. JNR-FFI needs the
 * interface to be public.
 */
public interface Libpmix {
  int PMIx_server_init(long module, long infos, long count);

  int PMIx_server_register_nspace(
      long namespace, int localRanks, long infos, long count, long callback, long context);

  int PMIx_server_register_client(
      long proc, int uid, int gid, long object, long callback, long context);

  int PMIx_server_setup_fork(long proc, long variablesOut);

  int PMIx_server_dmodex_request(long proc, long callback, long context);

  int PMIx_server_generate_locality_string(long cpuset, long textOut);

  int PMIx_Parse_cpuset_string(long text, long cpusetOut);

  int PMIx_generate_regex(long nodes, long regexOut);

  int PMIx_generate_ppn(long ranks, long regexOut);

  long PMIx_Error_string(int status);

  long calloc(long count, long size);

  void free(long address);

  int geteuid();

  int getegid();
}
