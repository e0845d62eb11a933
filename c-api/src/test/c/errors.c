/* Error handlers of every kind of handle, and error codes. */
#include "check.h"

static long seen_handle;
static int seen_code;

static void on_comm(MPI_Comm *comm, int *code, ...) { seen_handle = *comm, seen_code = *code; }
static void on_win(MPI_Win *win, int *code, ...) { seen_handle = *win, seen_code = *code; }
static void on_file(MPI_File *file, int *code, ...) { seen_handle = (long) *file, seen_code = *code; }

int main(void) {
  MPI_Init(NULL, NULL);
  MPI_Errhandler handler, found;
  MPI_Comm comm;
  MPI_Comm_create_errhandler(on_comm, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Comm_get_errhandler(comm, &found);
  CHECK(found == handler);
  MPI_Errhandler_free(&found);
  MPI_Errhandler_free(&handler);
  CHECK(handler == MPI_ERRHANDLER_NULL);
  int code = MPI_Send(NULL, 0, MPI_INT, 99, 0, comm);
  CHECK(code == seen_code && seen_handle == comm && class_of(code) == MPI_ERR_RANK && mentions(code, "rank 99"));
  CHECK_ERROR(MPI_ERR_ARG, MPI_Comm_rank(comm, NULL));
  CHECK(class_of(seen_code) == MPI_ERR_ARG && seen_handle == comm);

  int class, *last, flag;
  MPI_Add_error_class(&class);
  MPI_Add_error_code(class, &code);
  MPI_Add_error_string(code, "no convergence");
  CHECK(class > MPI_ERR_LASTCODE && class_of(code) == class && mentions(code, "no convergence"));
  MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_LASTUSEDCODE, &last, &flag);
  CHECK(flag && *last >= class);
  CHECK(MPI_Comm_call_errhandler(comm, code) == MPI_SUCCESS && seen_code == code);

  MPI_Win win;
  MPI_Win_create(NULL, 0, 1, MPI_INFO_NULL, comm, &win);
  MPI_Win_create_errhandler(on_win, &handler);
  CHECK_ERROR(MPI_ERR_ARG, MPI_Comm_set_errhandler(comm, handler));
  MPI_Win_set_errhandler(win, handler);
  CHECK(MPI_Win_call_errhandler(win, MPI_ERR_IO) == MPI_SUCCESS && seen_handle == win && seen_code == MPI_ERR_IO);
  MPI_Win_free(&win);

  MPI_File file;
  MPI_File_get_errhandler(MPI_FILE_NULL, &found);
  CHECK(found == MPI_ERRORS_RETURN);
  MPI_File_create_errhandler(on_file, &handler);
  MPI_File_set_errhandler(MPI_FILE_NULL, handler);
  CHECK_ERROR(MPI_ERR_NO_SUCH_FILE, MPI_File_open(comm, "/no/such/file", MPI_MODE_RDONLY, MPI_INFO_NULL, &file));
  CHECK(seen_handle == (long) MPI_FILE_NULL && class_of(seen_code) == MPI_ERR_NO_SUCH_FILE);
  CHECK(MPI_File_call_errhandler(MPI_FILE_NULL, MPI_ERR_QUOTA) == MPI_SUCCESS && seen_code == MPI_ERR_QUOTA);

  CHECK_ERROR(MPI_ERR_ARG, MPI_Remove_error_class(class));
  CHECK(!MPI_Remove_error_string(code) && !MPI_Remove_error_code(code) && !MPI_Remove_error_class(class));
  return MPI_Finalize();
}
