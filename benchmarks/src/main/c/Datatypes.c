/* The twin of Datatypes.java for the C libraries, which have one kind of buffer for its two. */
#include "rounds.h"

enum { MOST_DOUBLES = 1 << 21 };

static double *out, *in, stamp;
static MPI_Datatype type;
static int count;

static void there_and_back(void) {
  out[0] = ++stamp;
  if (rank == 0) MPI_Send(out, count, type, 1, 0, MPI_COMM_WORLD);
  MPI_Recv(in, count, type, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (rank == 1) MPI_Send(out, count, type, 0, 0, MPI_COMM_WORLD);
  expect(in[0], stamp);
}

static void measure(const char *name, int also_as_array) {
  int size;
  MPI_Type_commit(&type);
  MPI_Type_size(type, &size);
  double micros = micros_per_operation(there_and_back);
  if (rank == 0) printf("%s/%d\t%f\n", name, size * count, micros);
  if (rank == 0 && also_as_array) printf("%s, array/%d\t%f\n", name, size * count, micros);
  MPI_Type_free(&type);
}

static void vector(const char *name, int blocks, int length, int stride) {
  MPI_Type_vector(blocks, length, stride, MPI_DOUBLE, &type);
  count = 1;
  measure(name, 1);
}

/* Three doubles, an int and a byte, with gaps between them. */
static void structs(int items) {
  MPI_Datatype fields, types[] = {MPI_DOUBLE, MPI_INT, MPI_BYTE};
  MPI_Type_create_struct(3, (int[]){3, 1, 1}, (MPI_Aint[]){0, 32, 40}, types, &fields);
  MPI_Type_create_resized(fields, 0, 48, &type);
  count = items;
  measure("struct", 0);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  out = calloc(MOST_DOUBLES, sizeof *out);
  in = calloc(MOST_DOUBLES, sizeof *in);
  for (int items = 256; items <= 16384; items *= 64) {
    vector("every other", items, 1, 2);
    vector("column", items, 1, 100);
    vector("rows of 16", items, 16, 24);
    structs(items);
  }
  return MPI_Finalize();
}
