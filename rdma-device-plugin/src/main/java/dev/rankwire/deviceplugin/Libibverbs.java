package dev.rankwire.deviceplugin;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.nio.file.Path;
import jnr.ffi.LibraryLoader;
import jnr.ffi.Pointer;
import org.jspecify.annotations.Nullable;

/** The functions of libibverbs that the plugin calls. JNR-FFI needs the interface to be public. */
public interface Libibverbs {
  @Nullable Pointer ibv_get_device_list(@Nullable Pointer count);

  void ibv_free_device_list(Pointer list);

  String ibv_get_device_name(Pointer device);

  @Nullable Pointer ibv_open_device(Pointer device);

  void ibv_close_device(Pointer context);

  int ibv_query_device(Pointer context, Pointer attributes);

  @Nullable Pointer ibv_alloc_pd(Pointer context);

  void ibv_dealloc_pd(Pointer domain);

  @Nullable Pointer ibv_create_cq(
      Pointer context, int entries, @Nullable Pointer user, @Nullable Pointer channel, int vector);

  void ibv_destroy_cq(Pointer queue);

  @Nullable Pointer ibv_create_qp(Pointer domain, Pointer attributes);

  void ibv_destroy_qp(Pointer pair);

  int ibv_get_async_event(Pointer context, Pointer event);

  void ibv_ack_async_event(Pointer event);

  String ibv_event_type_str(int type);

  /** The C library's, which libibverbs depends on. */
  int poll(Pointer descriptors, long count, int timeoutMillis);

  /** Loads the copy that ranks use, and its providers, or throws {@link LinkageError}. */
  @SuppressWarnings("restricted")
  static Libibverbs load(Path folder) {
    String library = folder.resolve("libibverbs-rankwire.so.1").toString();
    System.load(library);
    // A provider registers itself as it loads.
    File[] providers = folder.toFile().listFiles((_, name) -> name.contains("-rdmav"));
    for (File provider : requireNonNullElse(providers, new File[0])) {
      System.load(provider.getPath());
    }
    return LibraryLoader.create(Libibverbs.class).failImmediately().load(library);
  }
}
