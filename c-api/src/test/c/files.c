/* Views, the ways to read and write, and data representations. */
#include <unistd.h>
#include "check.h"

#define OK(call) CHECK((call) == MPI_SUCCESS)

static int rank;

static int narrow(void *items, MPI_Datatype type, int count, void *stored, MPI_Offset position, void *state) {
  for (int i = 0; i < count; i++) {
    ((char *) stored)[i] = ((int *) items)[position + i] + *(char *) state;
  }
  return type == MPI_INT ? MPI_SUCCESS : MPI_ERR_TYPE;
}

static int widen(void *items, MPI_Datatype type, int count, void *stored, MPI_Offset position, void *state) {
  for (int i = 0; i < count; i++) {
    ((int *) items)[position + i] = ((char *) stored)[i] - *(char *) state;
  }
  return type == MPI_INT ? MPI_SUCCESS : MPI_ERR_TYPE;
}

static int one_byte(MPI_Datatype type, MPI_Aint *extent, void *state) {
  *extent = 1;
  return MPI_SUCCESS;
}

static void views(MPI_File file) {
  MPI_Datatype column, etype, filetype;
  MPI_Status status;
  MPI_Request request;
  MPI_Offset offset;
  char name[MPI_MAX_DATAREP_STRING];
  int mine[2] = {rank, rank + RANKS}, all[2 * RANKS + 1], count;
  MPI_Type_vector(2, 1, RANKS, MPI_INT, &column);
  MPI_Type_commit(&column);
  OK(MPI_File_set_view(file, rank * sizeof(int), MPI_INT, column, "native", MPI_INFO_NULL));
  MPI_Type_free(&column);
  OK(MPI_File_write_all_begin(file, mine, 2, MPI_INT));
  OK(MPI_File_write_all_end(file, mine, &status));
  OK(MPI_File_get_position(file, &offset));
  CHECK(offset == 2);
  OK(MPI_File_get_view(file, &offset, &etype, &filetype, name));
  CHECK(offset == rank * sizeof(int) && etype == MPI_INT && strcmp(name, "native") == 0);
  MPI_Type_free(&filetype);

  OK(MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL));
  OK(MPI_File_iread_at_c(file, 0, all, 2 * RANKS + 1, MPI_INT, &request));
  MPI_Wait(&request, &status);
  MPI_Get_count(&status, MPI_INT, &count);
  CHECK(count == 2 * RANKS);
  for (int i = 0; i < count; i++) {
    CHECK(all[i] == i);
  }
}

static void representation(MPI_File file) {
  static char zero = '0';
  char text[RANKS];
  int back;
  OK(MPI_Register_datarep("digits", widen, narrow, one_byte, &zero));
  CHECK_ERROR(MPI_ERR_DUP_DATAREP, MPI_Register_datarep("digits", widen, narrow, one_byte, NULL));
  OK(MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "digits", MPI_INFO_NULL));
  OK(MPI_File_write_ordered(file, &rank, 1, MPI_INT, MPI_STATUS_IGNORE));
  OK(MPI_File_read_at(file, rank, &back, 1, MPI_INT, MPI_STATUS_IGNORE));
  CHECK_ERROR(MPI_ERR_CONVERSION, MPI_File_read_at(file, 0, text, 1, MPI_FLOAT, MPI_STATUS_IGNORE));
  OK(MPI_File_set_view(file, 0, MPI_BYTE, MPI_BYTE, "native", MPI_INFO_NULL));
  OK(MPI_File_read_at_all(file, 0, text, RANKS, MPI_CHAR, MPI_STATUS_IGNORE));
  CHECK(back == rank && memcmp(text, "0123", RANKS) == 0);
}

int main(void) {
  MPI_File file;
  char folder[] = "/tmp/rankwire-files-XXXXXX";
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  CHECK(rank != 0 || mkdtemp(folder) != NULL);
  MPI_Bcast(folder, sizeof folder, MPI_CHAR, 0, MPI_COMM_WORLD);

  /* A name counts from the program's present folder, and may start with one of MPICH's drivers. */
  CHECK(chdir(folder) == 0);
  CHECK_ERROR(MPI_ERR_NO_SUCH_FILE, MPI_File_open(MPI_COMM_WORLD, "größe", MPI_MODE_RDONLY, MPI_INFO_NULL, &file));
  CHECK_ERROR(MPI_ERR_FILE, MPI_File_sync(file));
  CHECK_ERROR(MPI_ERR_BAD_FILE, MPI_File_open(MPI_COMM_WORLD, "gr\366n", MPI_MODE_RDONLY, MPI_INFO_NULL, &file));
  OK(MPI_File_open(MPI_COMM_WORLD, "ufs:größe", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file));
  CHECK(access("größe", F_OK) == 0 && MPI_File_f2c(MPI_File_c2f(file)) == file);
  views(file);
  representation(file);
  OK(MPI_File_close(&file));
  CHECK(file == MPI_FILE_NULL);
  CHECK(rank != 0 || (MPI_File_delete("größe", MPI_INFO_NULL) == MPI_SUCCESS && rmdir(folder) == 0));
  return MPI_Finalize();
}
