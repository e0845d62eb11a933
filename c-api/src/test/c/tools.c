/* The tool interface: a setting, a counter and an event. */
#include "check.h"

static void on_event(MPI_T_event_instance event, MPI_T_event_registration registration, MPI_T_cb_safety safety, void *size) {
  CHECK(MPI_T_event_read(event, 2, size) == MPI_T_ERR_INVALID_INDEX);
  MPI_T_event_read(event, 1, size);
}

int main(void) {
  int index, count, provided, class, bind, length = 6;
  unsigned long long value = 4096;
  char name[6];
  MPI_Datatype type;
  MPI_T_cvar_handle setting;
  CHECK(MPI_T_cvar_get_num(&count) == MPI_T_ERR_NOT_INITIALIZED);
  MPI_T_init_thread(MPI_THREAD_SINGLE, &provided);
  CHECK(MPI_T_cvar_get_index("nothing", &index) == MPI_T_ERR_INVALID_NAME);
  CHECK(MPI_T_cvar_get_num(NULL) == MPI_T_ERR_INVALID);
  MPI_T_cvar_get_index("eager_limit", &index);
  MPI_T_cvar_get_info(index, name, &length, NULL, &type, NULL, NULL, NULL, &bind, &class);
  CHECK(strcmp(name, "eager") == 0 && type == MPI_UNSIGNED_LONG_LONG && bind == MPI_T_BIND_NO_OBJECT && class == MPI_T_SCOPE_LOCAL);
  MPI_T_cvar_handle_alloc(index, NULL, &setting, &count);
  MPI_T_cvar_write(setting, &value);
  MPI_Init(NULL, NULL);
  value = 0;
  MPI_T_cvar_read(setting, &value);
  MPI_T_cvar_handle_free(&setting);
  CHECK(value == 4096 && setting == MPI_T_CVAR_HANDLE_NULL);

  MPI_Comm comm;
  MPI_T_event_registration registration;
  MPI_T_event_get_index("communicator_created", &index);
  MPI_T_event_handle_alloc(index, NULL, MPI_INFO_NULL, &registration);
  MPI_T_event_register_callback(registration, MPI_T_CB_REQUIRE_THREAD_SAFE, MPI_INFO_NULL, &value, on_event);
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  CHECK(value == RANKS && !MPI_T_event_handle_free(registration, NULL, NULL));

  MPI_T_pvar_session session;
  MPI_T_pvar_handle counter;
  CHECK(MPI_T_pvar_get_index("comm_sent_bytes", MPI_T_PVAR_CLASS_TIMER, &index) == MPI_T_ERR_INVALID_NAME);
  MPI_T_pvar_get_index("comm_sent_bytes", MPI_T_PVAR_CLASS_AGGREGATE, &index);
  MPI_T_pvar_session_create(&session);
  MPI_T_pvar_handle_alloc(session, index, &comm, &counter, &count);
  MPI_T_pvar_start(session, MPI_T_PVAR_ALL_HANDLES);
  MPI_Comm_rank(comm, &index);
  MPI_Sendrecv_replace(name, 5, MPI_CHAR, index ^ 1, 0, index ^ 1, 0, comm, MPI_STATUS_IGNORE);
  MPI_Finalize();
  MPI_T_pvar_read(session, counter, &value);
  CHECK(value == 5);
  MPI_T_pvar_session_free(&session);
  CHECK(MPI_T_finalize() == MPI_SUCCESS && MPI_T_finalize() == MPI_T_ERR_NOT_INITIALIZED);
}
