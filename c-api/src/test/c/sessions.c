/* Infos, sessions, buffers and partitioned messages, in a program that never calls MPI_Init. */
#include "check.h"

static int handled;

static void on_session(MPI_Session *session, int *code, ...) { handled++; }

static void communicate(MPI_Session session, MPI_Comm comm) {
  int rank, size, flag = 0, out[4] = {1, 2, 3, 4}, in[4];
  MPI_Comm_rank(comm, &rank);
  MPI_Request requests[2];
  MPI_Psend_init(out, 4, 1, MPI_INT, rank ^ 1, 0, comm, MPI_INFO_NULL, &requests[0]);
  MPI_Precv_init(in, 2, 2, MPI_INT, rank ^ 1, 0, comm, MPI_INFO_NULL, &requests[1]);
  MPI_Startall(2, requests);
  MPI_Pready_range(2, 3, requests[0]);
  while (!flag) MPI_Parrived(requests[1], 1, &flag);
  CHECK(in[2] == 3 && in[3] == 4);
  MPI_Pready(0, requests[0]);
  MPI_Pready_list(1, (int[]){1}, requests[0]);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  CHECK(memcmp(in, out, sizeof in) == 0);

  MPI_Message matched;
  MPI_Status status;
  MPI_Mprobe(MPI_PROC_NULL, 0, comm, &matched, &status);
  CHECK(MPI_Mrecv(in, 1, MPI_INT, &matched, &status) == MPI_SUCCESS);
  CHECK(matched == MPI_MESSAGE_NULL && status.MPI_SOURCE == MPI_PROC_NULL);

  static char space[1000], message[2000];
  void *detached;
  MPI_Session_attach_buffer(session, MPI_BUFFER_AUTOMATIC, 0);
  MPI_Comm_attach_buffer(comm, space, sizeof space);
  CHECK_ERROR(MPI_ERR_BUFFER, MPI_Bsend(message, sizeof message, MPI_CHAR, rank, 0, comm));
  MPI_Comm_detach_buffer(comm, &detached, &size);
  CHECK(detached == space && size == sizeof space);
  CHECK(MPI_Bsend(message, sizeof message, MPI_CHAR, rank, 0, comm) == MPI_SUCCESS);
  MPI_Recv(message, sizeof message, MPI_CHAR, rank, 0, comm, MPI_STATUS_IGNORE);
  MPI_Session_detach_buffer(session, &detached, &size);
  CHECK(detached == MPI_BUFFER_AUTOMATIC);
}

int main(void) {
  MPI_Info info;
  MPI_Session session;
  MPI_Errhandler handler;
  char text[8];
  int length = 3, flag, rank;
  MPI_Info_create(&info);
  MPI_Info_set(info, "thread_level", "many");
  MPI_Info_get_string(info, "thread_level", &length, text, &flag);
  CHECK(flag && length == 5 && strcmp(text, "ma") == 0);
  MPI_Session_create_errhandler(on_session, &handler);
  CHECK_ERROR(MPI_ERR_ARG, MPI_Session_init(info, handler, &session));
  CHECK_ERROR(MPI_ERR_ARG, MPI_Session_init(MPI_INFO_NULL, handler, NULL));
  CHECK(handled == 2 && session == MPI_SESSION_NULL);
  MPI_Info_free(&info);

  for (int round = 0; round < 2; round++) {
    MPI_Group all, own, other;
    MPI_Comm comm, inter;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session);
    length = sizeof text;
    MPI_Session_get_nth_pset(session, MPI_INFO_NULL, 0, &length, text);
    CHECK(length == sizeof "mpi://WORLD" && strcmp(text, "mpi://W") == 0);
    MPI_Group_from_session_pset(session, "mpi://WORLD", &all);
    MPI_Comm_create_from_group(all, "all", MPI_INFO_NULL, MPI_ERRORS_RETURN, &comm);
    communicate(session, comm);

    MPI_Group_rank(all, &rank);
    MPI_Group_incl(all, 2, (int[]){rank % 2, rank % 2 + 2}, &own);
    MPI_Group_difference(all, own, &other);
    MPI_Intercomm_create_from_groups(own, 0, other, 0, "halves", MPI_INFO_NULL, MPI_ERRORS_RETURN, &inter);
    MPI_Allreduce(&rank, &length, 1, MPI_INT, MPI_SUM, inter);
    CHECK(length == (rank % 2 ? 2 : 4));
    MPI_Session_finalize(&session);
  }
  MPI_Initialized(&flag);
  return flag;
}
