/* Spawning, ports, joining and ULFM's calls. Afterwards the ranks join the job again, for a session. */
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "check.h"

static void exchange(MPI_Comm *inter, int given, int expected) {
  int sum;
  MPI_Allreduce(&given, &sum, 1, MPI_INT, MPI_SUM, *inter);
  MPI_Comm_disconnect(inter);
  CHECK(sum == expected && *inter == MPI_COMM_NULL);
}

/* Ranks 0 and 1 join over a socket, whose name the kernel chooses. */
static void join(int rank) {
  struct sockaddr_un address = {AF_UNIX};
  socklen_t length = sizeof address;
  int fd = socket(AF_UNIX, SOCK_STREAM, 0);
  if (rank == 0) {
    CHECK(!bind(fd, (void *) &address, sizeof(sa_family_t)) && !listen(fd, 1) && !getsockname(fd, (void *) &address, &length));
    MPI_Send(&address, length, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
    fd = accept(fd, NULL, NULL);
  } else {
    MPI_Status status;
    MPI_Recv(&address, length, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &status);
    MPI_Get_count(&status, MPI_BYTE, (int *) &length);
    CHECK(!connect(fd, (void *) &address, length));
  }
  MPI_Comm inter;
  MPI_Comm_join(fd, &inter);
  exchange(&inter, rank, 1 - rank);
  CHECK(write(fd, "x", 1) == 1 && read(fd, &address, sizeof address) == 1);
}

int main(int argc, char **argv) {
  int rank, code = -1;
  MPI_Comm inter, half;
  MPI_Init(&argc, &argv);
  MPI_Comm_get_parent(&inter);
  if (inter != MPI_COMM_NULL) {
    exchange(&inter, atoi(argv[1]), RANKS);
    MPI_Comm_get_parent(&inter);
    CHECK(inter == MPI_COMM_NULL);
    return MPI_Finalize();
  }
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_spawn(rank ? (char *) 1 : argv[0], (char *[]){"42", NULL}, 1, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &inter, &code);
  CHECK(code == MPI_SUCCESS);
  exchange(&inter, 1, 42);

  char port[MPI_MAX_PORT_NAME];
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, 0, &half);
  if (rank == 0) {
    MPI_Open_port(MPI_INFO_NULL, port);
    MPI_Publish_name("evens", MPI_INFO_NULL, port);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank % 2) {
    MPI_Lookup_name("evens", MPI_INFO_NULL, port);
    MPI_Comm_connect(port, MPI_INFO_NULL, 0, half, &inter);
  } else {
    MPI_Comm_accept(rank ? NULL : port, MPI_INFO_NULL, 0, half, &inter);
  }
  exchange(&inter, rank, rank % 2 ? 2 : 4);
  if (rank < 2) join(rank);

  int flag = rank < 2 ? 6 : 3;
  MPI_Comm shrunk;
  MPI_Group group;
  MPI_Comm_set_errhandler(half, MPI_ERRORS_RETURN);
  MPIX_Comm_revoke(half);
  CHECK_ERROR(MPIX_ERR_REVOKED, MPI_Barrier(half));
  CHECK(!MPIX_Comm_agree(half, &flag) && flag == 2);
  CHECK(!MPIX_Comm_shrink(half, &shrunk) && !MPI_Barrier(shrunk));
  CHECK(!MPIX_Comm_get_failed(half, &group) && group == MPI_GROUP_EMPTY);
  MPI_Finalize();

  MPI_Session session;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
  MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
  MPI_Comm_create_from_group(group, "again", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &half);
  MPI_Allreduce(MPI_IN_PLACE, &rank, 1, MPI_INT, MPI_SUM, half);
  CHECK(rank == 6);
  return MPI_Session_finalize(&session);
}
