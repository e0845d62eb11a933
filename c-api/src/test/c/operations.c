/* Reductions on C's own types, against the processor's arithmetic, and operations written in C. */
#include <complex.h>
#include <float.h>
#include "check.h"

struct spread { double first; char gap[24]; int digits; };

static MPI_Datatype digits_only;

static long double any(void) {
  long double fraction = (long double) random() / RAND_MAX + (long double) random() / RAND_MAX / RAND_MAX;
  return (random() % 2 ? fraction : -fraction) * (random() % 8 ? (long double) random() : LDBL_MIN);
}

static void arithmetic(void) {
  for (int i = 0; i < 500; i++) {
    long double a = any(), b = any(), sum = b, product = b, least = b;
    MPI_Reduce_local(&a, &sum, 1, MPI_LONG_DOUBLE, MPI_SUM);
    MPI_Reduce_local(&a, &product, 1, MPI_LONG_DOUBLE, MPI_PROD);
    MPI_Reduce_local(&a, &least, 1, MPI_LONG_DOUBLE, MPI_MIN);
    CHECK(sum == a + b && product == a * b && least == (a < b ? a : b));
    long double complex x = CMPLXL(a, b), y = CMPLXL(any(), any()), z = y;
    MPI_Reduce_local(&x, &z, 1, MPI_C_LONG_DOUBLE_COMPLEX, MPI_PROD);
    CHECK(z == x * y);
  }
}

static void comparisons(int rank) {
  unsigned long most = rank == 1 ? -1UL : 1;
  MPI_Allreduce(MPI_IN_PLACE, &most, 1, MPI_UNSIGNED_LONG, MPI_MAX, MPI_COMM_WORLD);
  CHECK(most == -1UL);
  struct { long double value; int rank; } pairs[2] = {{1 + (rank == 2) * LDBL_EPSILON, rank}, {-1, RANKS - rank}};
  MPI_Allreduce(MPI_IN_PLACE, pairs, 2, MPI_LONG_DOUBLE_INT, MPI_MAXLOC, MPI_COMM_WORLD);
  CHECK(pairs[0].rank == 2 && pairs[1].rank == 1 && pairs[1].value == -1);
}

/* It does not commute: the result has the left operand's digits, and then the right one's. */
static void append(void *in, void *inout, MPI_Count *count, MPI_Datatype *type) {
  CHECK(*type == digits_only);
  struct spread *left = in, *right = inout;
  for (int i = 0; i < *count; i++) {
    int shifted = left[i].digits;
    for (int rest = right[i].digits; rest > 0; rest /= 10) {
      shifted *= 10;
    }
    right[i].digits += shifted;
  }
}

static void add(void *in, void *inout, int *count, MPI_Datatype *type) {
  int size;
  MPI_Type_size(*type, &size);
  for (size_t i = 0; i < *count * size / sizeof(int); i++) {
    ((int *) inout)[i] += ((int *) in)[i];
  }
}

static void add_scaled(void *in, void *inout, MPI_Count count, MPI_Datatype type, void *scale) {
  CHECK(count == 1 && type == MPI_INT);
  *(int *) inout += *(int *) in * *(int *) scale;
}

/* As MPICH's Fortran bindings make theirs. */
static void function_with_state(void) {
  MPI_Op op;
  int scale = 10, in = 2, inout = 3;
  MPIX_Op_create_x(add_scaled, NULL, 0, &scale, &op);
  MPI_Reduce_local(&in, &inout, 1, MPI_INT, op);
  CHECK(inout == 23);
  MPI_Op_free(&op);
}

static void functions(int rank) {
  MPI_Datatype field;
  MPI_Op op;
  int commutes;
  MPI_Type_create_hindexed_block(1, 1, (MPI_Aint[]) {32}, MPI_INT, &field);
  MPI_Type_create_resized(field, 0, sizeof(struct spread), &digits_only);
  MPI_Type_commit(&digits_only);
  MPI_Op_create_c(append, 0, &op);
  MPI_Op_commutative(op, &commutes);
  struct spread items[2] = {{0.5, "", rank + 1}, {0.5, "", 9 - rank}};
  MPI_Allreduce(MPI_IN_PLACE, items, 2, digits_only, op, MPI_COMM_WORLD);
  CHECK(!commutes && items[0].digits == 1234 && items[1].digits == 9876 && items[1].first == 0.5);
  MPI_Op_free(&op);
  CHECK(op == MPI_OP_NULL);

  /* The function still gets a datatype that it can use. */
  MPI_Request request;
  MPI_Datatype two;
  int values[2] = {1, rank};
  MPI_Type_contiguous(2, MPI_INT, &two);
  MPI_Type_commit(&two);
  MPI_Op_create(add, 1, &op);
  MPI_Iallreduce(MPI_IN_PLACE, values, 1, two, op, MPI_COMM_WORLD, &request);
  MPI_Type_free(&two);
  MPI_Op_free(&op);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  CHECK(values[0] == RANKS && values[1] == 6);
  MPI_Type_free(&field);
  MPI_Type_free(&digits_only);
}

int main(void) {
  int rank;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  srandom(rank);
  arithmetic();
  comparisons(rank);
  functions(rank);
  function_with_state();
  return MPI_Finalize();
}
