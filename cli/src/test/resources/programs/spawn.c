/* Spawns two programs, both itself, and sums the ranks of parents and children together. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
  int rank, size, sum, found, *program;
  MPI_Comm parent, other, all;
  MPI_Init(&argc, &argv);
  MPI_Comm_get_parent(&parent);
  if (parent == MPI_COMM_NULL) {
    char *commands[] = {argv[0], argv[0]};
    char *first[] = {"first", NULL}, *second[] = {"second", NULL};
    char **arguments[] = {first, second};
    int counts[] = {2, 1};
    MPI_Info infos[] = {MPI_INFO_NULL, MPI_INFO_NULL};
    MPI_Comm_spawn_multiple(2, commands, arguments, counts, infos, 0, MPI_COMM_WORLD, &other,
                            MPI_ERRCODES_IGNORE);
  } else {
    other = parent;
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_APPNUM, &program, &found);
    printf("%s is program %d\n", argv[1], found ? *program : -1);
  }
  MPI_Intercomm_merge(other, parent != MPI_COMM_NULL, &all);
  MPI_Comm_rank(all, &rank);
  MPI_Comm_size(all, &size);
  MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, all);
  if (rank == 0) printf("size %d sum %d\n", size, sum);
  MPI_Comm_free(&all);
  MPI_Comm_disconnect(&other);
  return MPI_Finalize();
}
