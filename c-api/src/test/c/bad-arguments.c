/* A bad argument is an error of the right class, on the right communicator, and harms nothing. */
#include <sys/mman.h>

#include "check.h"

int MPIX_Stream_progress(int stream);

static MPI_Comm comm;
static int value;

static void on_a_communicator(void) {
  MPI_Request request = 1;
  CHECK_ERROR(MPI_ERR_ARG, MPI_Comm_rank(comm, NULL));
  CHECK_ERROR(MPI_ERR_ARG, MPI_Recv(&value, 1, MPI_INT, 0, 0, comm, NULL));
  CHECK_ERROR(MPI_ERR_BUFFER, MPI_Send(NULL, 1, MPI_INT, 0, 0, comm));
  CHECK_ERROR(MPI_ERR_BUFFER, MPI_Send(MPI_IN_PLACE, 1, MPI_INT, 0, 0, comm));
  CHECK_ERROR(MPI_ERR_BUFFER, MPI_Allreduce(&value, &value, 1, MPI_INT, MPI_SUM, comm));
  CHECK_ERROR(MPI_ERR_COUNT, MPI_Send(&value, -1, MPI_INT, 0, 0, comm));
  CHECK_ERROR(MPI_ERR_TYPE, MPI_Send(&value, 1, MPI_SUM, 0, 0, comm));
  CHECK_ERROR(MPI_ERR_OP, MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_INT, comm));
  CHECK_ERROR(MPI_ERR_RANK, MPI_Send(&value, 1, MPI_INT, MPI_ANY_SOURCE, 0, comm));
  CHECK_ERROR(MPI_ERR_ROOT, MPI_Bcast(&value, 1, MPI_INT, MPI_ROOT, comm));
  CHECK_ERROR(MPI_ERR_COMM, MPI_Comm_remote_size(comm, &value));
  int code = MPI_Isend(&value, 1, MPI_INT, 77, 0, comm, &request);
  CHECK(mentions(code, "no rank 77") && request == MPI_REQUEST_NULL);
}

/* A GPU's memory has addresses that the process has reserved, and cannot read. */
static void device_memory(void) {
  size_t bytes = 8 << 20;
  char *device = (char *) mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + bytes / 2;
  int code = MPI_Send(device, 1, MPI_INT, 0, 0, comm);
  CHECK(class_of(code) == MPI_ERR_BUFFER && mentions(code, "GPU"));
  CHECK_ERROR(MPI_ERR_BUFFER, MPI_Allreduce(&value, device, 1, MPI_INT, MPI_SUM, comm));
  CHECK_ERROR(MPI_ERR_BUFFER, MPI_Allgatherv(&value, 1, MPI_INT, device, (int[]){1}, (int[]){0}, MPI_INT, comm));
  MPI_Win win;
  CHECK_ERROR(MPI_ERR_BUFFER, MPI_Win_create(device, 8, 1, MPI_INFO_NULL, comm, &win));
  CHECK_ERROR(MPI_ERR_BUFFER, MPI_Pack(&value, 1, MPI_INT, device, 8, &(int){0}, comm));
  CHECK(MPI_Bcast(device, 0, MPI_INT, 0, comm) == MPI_SUCCESS);
}

static void truncation(void) {
  int two[2] = {0}, index;
  MPI_Request requests[2];
  MPI_Status statuses[2];
  MPI_Isend(two, 2, MPI_INT, 0, 3, comm, &requests[0]);
  MPI_Irecv(&value, 1, MPI_INT, 0, 3, comm, &requests[1]);
  CHECK(MPI_Waitall(2, requests, statuses) == MPI_ERR_IN_STATUS);
  CHECK(statuses[0].MPI_ERROR == MPI_SUCCESS && class_of(statuses[1].MPI_ERROR) == MPI_ERR_TRUNCATE);
  CHECK(requests[0] == MPI_REQUEST_NULL && requests[1] == MPI_REQUEST_NULL);

  MPI_Irecv(&value, 1, MPI_INT, 0, MPI_ANY_TAG, comm, &requests[1]);
  MPI_Send(two, 2, MPI_INT, 0, 4, comm);
  CHECK_ERROR(MPI_ERR_TRUNCATE, MPI_Waitany(2, requests, &index, &statuses[0]));
  CHECK(index == 1 && statuses[0].MPI_TAG == 4 && requests[1] == MPI_REQUEST_NULL);

  MPI_Irecv(&value, 1, MPI_INT, 0, MPI_ANY_TAG, comm, &requests[0]);
  MPI_Send(two, 2, MPI_INT, 0, 5, comm);
  int code, done = 0;
  while ((code = MPI_Test(&requests[0], &done, &statuses[0])) == MPI_SUCCESS) CHECK(!done);
  CHECK(class_of(code) == MPI_ERR_TRUNCATE && done && statuses[0].MPI_TAG == 5);

  MPI_Send(two, 2, MPI_INT, 0, 6, comm);
  CHECK_ERROR(MPI_ERR_TRUNCATE, MPI_Recv(&value, 1, MPI_INT, 0, MPI_ANY_TAG, comm, &statuses[0]));
  CHECK(statuses[0].MPI_TAG == 6);

  MPI_Message message;
  MPI_Send(two, 2, MPI_INT, 0, 7, comm);
  MPI_Mprobe(0, 7, comm, &message, MPI_STATUS_IGNORE);
  CHECK_ERROR(MPI_ERR_TRUNCATE, MPI_Mrecv(&value, 1, MPI_INT, &message, MPI_STATUS_IGNORE));
  CHECK(message == MPI_MESSAGE_NULL);
}

static void on_no_object(void) {
  MPI_Comm freed = comm;
  MPI_Request request = 12345;
  MPI_Comm_free(&comm);
  CHECK_ERROR(MPI_ERR_COMM, MPI_Barrier(freed));
  CHECK_ERROR(MPI_ERR_COMM, MPI_Barrier(MPI_COMM_NULL));
  CHECK_ERROR(MPI_ERR_GROUP, MPI_Group_size(MPI_COMM_WORLD, &value));
  CHECK_ERROR(MPI_ERR_REQUEST, MPI_Wait(&request, MPI_STATUS_IGNORE));
  CHECK_ERROR(MPI_ERR_COUNT, MPI_Waitall(-1, &request, MPI_STATUSES_IGNORE));
  CHECK_ERROR(MPI_ERR_BUFFER, MPI_Reduce_local(&value, &value, 1, MPI_INT, MPI_SUM));
  int code = MPIX_Stream_progress(0);
  CHECK(class_of(code) == MPI_ERR_UNSUPPORTED_OPERATION && mentions(code, "MPIX_Stream_progress"));
}

int main(void) {
  MPI_Init(NULL, NULL);
  MPI_Comm_dup(MPI_COMM_SELF, &comm);
  MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  on_a_communicator();
  device_memory();
  truncation();
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  on_no_object();
  return MPI_Finalize();
}
