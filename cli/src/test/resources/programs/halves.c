/* Joins the job's two halves through a published port or, with an argument, in a session. */
#include <mpi.h>
#include <stdio.h>

static void report(const char *how, MPI_Comm all) {
  int rank, size, sum;
  MPI_Comm_rank(all, &rank);
  MPI_Comm_size(all, &size);
  MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, all);
  if (rank == 0) printf("%s: size %d sum %d\n", how, size, sum);
  MPI_Comm_free(&all);
}

int main(int argc, char **argv) {
  int rank, size;
  char port[MPI_MAX_PORT_NAME];
  MPI_Comm half, other, all;
#if OMPI_MAJOR_VERSION >= 5
  if (argc > 1) {
    MPI_Session session;
    MPI_Group group;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
    MPI_Comm_create_from_group(group, "all", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &all);
    report("session", all);
    MPI_Group_free(&group);
    return MPI_Session_finalize(&session);
  }
#endif
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Comm_split(MPI_COMM_WORLD, rank < size / 2, rank, &half);
  if (rank == 0) {
    MPI_Open_port(MPI_INFO_NULL, port);
    MPI_Publish_name("halves", MPI_INFO_NULL, port);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Lookup_name("halves", MPI_INFO_NULL, port);
  if (rank < size / 2) MPI_Comm_accept(port, MPI_INFO_NULL, 0, half, &other);
  else MPI_Comm_connect(port, MPI_INFO_NULL, 0, half, &other);
  MPI_Intercomm_merge(other, rank >= size / 2, &all);
  report("port", all);
  MPI_Comm_disconnect(&other);
  return MPI_Finalize();
}
