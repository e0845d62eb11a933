/* Point-to-point calls, requests and statuses. */
#include <pthread.h>

#include "check.h"

#define WORLD MPI_COMM_WORLD

static int rank, left, right;

static int count_of(const MPI_Status *status) {
  int count;
  MPI_Get_count(status, MPI_INT, &count);
  return count;
}

static void blocking(void) {
  int out[3] = {rank, 7, 8}, in[5] = {0};
  MPI_Status status = {.MPI_ERROR = 99};
  MPI_Sendrecv(out, 3, MPI_INT, right, 5, in, 5, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status);
  CHECK(in[0] == left && in[2] == 8 && in[3] == 0);
  CHECK(status.MPI_SOURCE == left && status.MPI_TAG == 5 && count_of(&status) == 3);
  CHECK(status.MPI_ERROR == 99);
  MPI_Barrier(WORLD);

  MPI_Sendrecv_replace_c(out, 3, MPI_INT, right, 0, left, 0, WORLD, MPI_STATUS_IGNORE);
  CHECK(out[0] == left);
  MPI_Recv(NULL, 0, MPI_DATATYPE_NULL, MPI_PROC_NULL, 3, WORLD, &status);
  CHECK(status.MPI_SOURCE == MPI_PROC_NULL && status.MPI_TAG == MPI_ANY_TAG && count_of(&status) == 0);
}

static void completion(void) {
  int in = -1, index, flag, outcount, indices[3];
  MPI_Request requests[3] = {MPI_REQUEST_NULL};
  MPI_Status status, statuses[3];
  MPI_Irecv(&in, 1, MPI_INT, left, 1, WORLD, &requests[1]);
  MPI_Testany(2, requests, &index, &flag, &status);
  CHECK(!flag && index == MPI_UNDEFINED);
  MPI_Barrier(WORLD);
  MPI_Issend(&rank, 1, MPI_INT, right, 1, WORLD, &requests[2]);
  MPI_Waitany(2, requests, &index, &status);
  CHECK(index == 1 && in == left && status.MPI_TAG == 1 && requests[1] == MPI_REQUEST_NULL);
  do MPI_Request_get_status_some(3, requests, &outcount, indices, statuses);
  while (outcount == 0);
  CHECK(indices[0] == 2 && requests[2] != MPI_REQUEST_NULL);
  MPI_Waitsome(3, requests, &outcount, indices, MPI_STATUSES_IGNORE);
  CHECK(outcount == 1 && indices[0] == 2 && requests[2] == MPI_REQUEST_NULL);
  MPI_Testsome(3, requests, &outcount, indices, statuses);
  CHECK(outcount == MPI_UNDEFINED);
  MPI_Wait(&requests[0], &status);
  CHECK(status.MPI_SOURCE == MPI_ANY_SOURCE && status.MPI_TAG == MPI_ANY_TAG);

  MPI_Irecv(&in, 1, MPI_INT, left, 2, WORLD, &requests[0]);
  MPI_Cancel(&requests[0]);
  MPI_Wait(&requests[0], &status);
  MPI_Test_cancelled(&status, &flag);
  CHECK(flag);
}

static void persistent(void) {
  int in = 0, out = 0;
  MPI_Request requests[2];
  MPI_Status statuses[2];
  MPI_Send_init(&out, 1, MPI_INT, right, 3, WORLD, &requests[0]);
  MPI_Recv_init(&in, 1, MPI_INT, left, 3, WORLD, &requests[1]);
  for (int round = 0; round < 3; round++) {
    out = 10 * round + rank;
    MPI_Startall(2, requests);
    statuses[1].MPI_ERROR = -1;
    MPI_Waitall(2, requests, statuses);
    CHECK(in == 10 * round + left && statuses[1].MPI_SOURCE == left && statuses[1].MPI_ERROR == MPI_SUCCESS);
  }
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);
  CHECK(requests[0] == MPI_REQUEST_NULL);
}

static void matched_probes(void) {
  int in;
  MPI_Message message;
  MPI_Status status;
  MPI_Request request;
  MPI_Isend(&rank, 1, MPI_INT, right, 4, WORLD, &request);
  MPI_Mprobe(left, MPI_ANY_TAG, WORLD, &message, &status);
  CHECK(status.MPI_TAG == 4 && count_of(&status) == 1);
  MPI_Mrecv(&in, 1, MPI_INT, &message, MPI_STATUS_IGNORE);
  CHECK(in == left && message == MPI_MESSAGE_NULL);
  MPI_Wait(&request, MPI_STATUS_IGNORE);

  MPI_Mprobe(MPI_PROC_NULL, 0, WORLD, &message, &status);
  CHECK(message == MPI_MESSAGE_NO_PROC);
  MPI_Mrecv(&in, 1, MPI_INT, &message, &status);
  CHECK(status.MPI_SOURCE == MPI_PROC_NULL && message == MPI_MESSAGE_NULL);
}

static void long_counts_in_a_status(void) {
  MPI_Status status = {0}, back;
  MPI_Fint fortran[MPI_F_STATUS_SIZE];
  MPI_Count count;
  int flag;
  MPI_Status_set_elements_x(&status, MPI_INT, 3LL << 33);
  MPI_Status_set_cancelled(&status, 1);
  MPI_Status_set_tag(&status, 12);
  MPI_Status_c2f(&status, fortran);
  CHECK(fortran[MPI_F_TAG] == 12);
  MPI_Status_f2c(fortran, &back);
  MPI_Get_count_c(&back, MPI_INT, &count);
  MPI_Test_cancelled(&back, &flag);
  CHECK(count == 3LL << 33 && count_of(&back) == MPI_UNDEFINED && flag);
}

static int query(void *frees, MPI_Status *status) {
  status->MPI_SOURCE = 2;
  MPI_Status_set_cancelled(status, 0);
  return MPI_Status_set_elements(status, MPI_INT, 6);
}

static int release(void *frees) {
  ++*(int *) frees;
  return MPI_SUCCESS;
}

static int cancel(void *frees, int complete) { return MPI_SUCCESS; }

static void generalized(void) {
  int frees = 0;
  MPI_Request request, copy;
  MPI_Status status;
  MPI_Grequest_start(query, release, cancel, &frees, &request);
  MPI_Grequest_complete(request);
  MPI_Wait(&request, &status);
  CHECK(frees == 1 && status.MPI_SOURCE == 2 && count_of(&status) == 6 && request == MPI_REQUEST_NULL);

  MPI_Grequest_start(query, release, cancel, &frees, &request);
  copy = request;
  MPI_Request_free(&request);
  MPI_Grequest_complete(copy);
  CHECK(frees == 2);
}

static void *exchange_many(void *tag) {
  enum { MANY = 100 };
  int in[MANY];
  MPI_Request requests[2 * MANY];
  for (int i = 0; i < MANY; i++) {
    MPI_Irecv(&in[i], 1, MPI_INT, left, *(int *) tag, WORLD, &requests[i]);
    MPI_Isend(tag, 1, MPI_INT, right, *(int *) tag, WORLD, &requests[MANY + i]);
  }
  MPI_Waitall(2 * MANY, requests, MPI_STATUSES_IGNORE);
  for (int i = 0; i < MANY; i++) CHECK(in[i] == *(int *) tag);
  return NULL;
}

static void threads(void) {
  int tags[] = {20, 21}, is_main;
  pthread_t thread;
  pthread_create(&thread, NULL, exchange_many, &tags[0]);
  exchange_many(&tags[1]);
  pthread_join(thread, NULL);
  MPI_Is_thread_main(&is_main);
  CHECK(is_main);
}

int main(int argc, char **argv) {
  int flag, provided;
  MPI_Initialized(&flag);
  CHECK(!flag);
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  CHECK(provided == MPI_THREAD_MULTIPLE);
  double start = MPI_Wtime();
  MPI_Comm_rank(WORLD, &rank);
  left = (rank + RANKS - 1) % RANKS;
  right = (rank + 1) % RANKS;
  blocking();
  completion();
  persistent();
  matched_probes();
  long_counts_in_a_status();
  generalized();
  threads();
  CHECK(MPI_Wtime() > start && MPI_Wtime() < start + 600);
  MPI_Finalize();
  MPI_Finalized(&flag);
  CHECK(flag);
  return 0;
}
