/* Datatypes' layouts, contents and packing, against what the compiler says. */
#include <complex.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <wchar.h>
#include "check.h"

#define PAIR(value) struct { value v; int i; }
#define DESCRIBES(type, c) describes(type, #type, sizeof(c), _Alignof(c))

/* A struct of the type and a char shows its alignment. */
static void describes(MPI_Datatype type, const char *expected, MPI_Aint size, MPI_Aint alignment) {
  char name[MPI_MAX_OBJECT_NAME];
  int length;
  MPI_Aint lb, extent;
  MPI_Datatype padded;
  MPI_Type_get_name(type, name, &length);
  CHECK(strcmp(name, expected) == 0);
  MPI_Type_get_extent(type, &lb, &extent);
  CHECK(lb == 0 && extent == size);
  MPI_Type_create_struct(2, (int[]) {1, 1}, (MPI_Aint[]) {0, size}, (MPI_Datatype[]) {type, MPI_CHAR}, &padded);
  MPI_Type_get_extent(padded, &lb, &extent);
  CHECK(extent == size + alignment);
  MPI_Type_free(&padded);
  CHECK(padded == MPI_DATATYPE_NULL);
}

static void predefined(void) {
  DESCRIBES(MPI_CHAR, char);
  DESCRIBES(MPI_WCHAR, wchar_t);
  DESCRIBES(MPI_UNSIGNED_SHORT, unsigned short);
  DESCRIBES(MPI_LONG, long);
  DESCRIBES(MPI_UINT32_T, uint32_t);
  DESCRIBES(MPI_C_BOOL, bool);
  DESCRIBES(MPI_LONG_DOUBLE, long double);
  DESCRIBES(MPI_C_COMPLEX, float complex);
  DESCRIBES(MPI_C_DOUBLE_COMPLEX, double complex);
  DESCRIBES(MPI_C_LONG_DOUBLE_COMPLEX, long double complex);
  DESCRIBES(MPI_SHORT_INT, PAIR(short));
  DESCRIBES(MPI_LONG_INT, PAIR(long));
  DESCRIBES(MPI_LONG_DOUBLE_INT, PAIR(long double));

  MPI_Datatype type;
  MPI_Type_match_size(MPI_TYPECLASS_REAL, 8, &type);
  CHECK(type == MPI_REAL8);
  MPI_Type_get_value_index(MPI_LONG, MPI_INT, &type);
  CHECK(type == MPI_LONG_INT);
  type = MPI_INT;
  CHECK_ERROR(MPI_ERR_TYPE, MPI_Type_free(&type));
}

static void contents(void) {
  MPI_Datatype array, outer, parts[1];
  int integers[8], combiner, n[3];
  MPI_Count counts[3], m[4];
  MPI_Type_create_darray(2, 1, 1, (int[]) {10}, (int[]) {MPI_DISTRIBUTE_CYCLIC}, (int[]) {MPI_DISTRIBUTE_DFLT_DARG},
                         (int[]) {2}, MPI_ORDER_FORTRAN, MPI_INT, &array);
  MPI_Type_get_envelope(array, n, n + 1, n + 2, &combiner);
  CHECK(n[0] == 8 && n[1] == 0 && n[2] == 1 && combiner == MPI_COMBINER_DARRAY);
  MPI_Type_get_contents(array, 8, 0, 1, integers, NULL, parts);
  int given[] = {2, 1, 1, 10, MPI_DISTRIBUTE_CYCLIC, MPI_DISTRIBUTE_DFLT_DARG, 2, MPI_ORDER_FORTRAN};
  CHECK(memcmp(integers, given, sizeof given) == 0 && parts[0] == MPI_INT);
  MPI_Type_free(&array);

  /* A part keeps its large-count form, although its handle was freed. */
  MPI_Type_create_subarray_c(1, (MPI_Count[]) {9}, (MPI_Count[]) {3}, (MPI_Count[]) {2}, MPI_ORDER_C, MPI_INT, &array);
  MPI_Type_contiguous(1 << 30, array, &outer);
  MPI_Type_free(&array);
  MPI_Type_size(outer, n);
  MPI_Type_size_c(outer, m);
  CHECK(n[0] == MPI_UNDEFINED && m[0] == 12LL << 30);
  MPI_Type_get_contents(outer, 1, 0, 1, integers, NULL, &array);
  CHECK(MPI_Type_get_envelope(array, n, n + 1, n + 2, &combiner) != MPI_SUCCESS);
  MPI_Type_get_envelope_c(array, m, m + 1, m + 2, m + 3, &combiner);
  CHECK(m[0] == 2 && m[1] == 0 && m[2] == 3 && m[3] == 1 && combiner == MPI_COMBINER_SUBARRAY);
  MPI_Type_get_contents_c(array, 2, 0, 3, 1, integers, NULL, counts, parts);
  CHECK(integers[0] == 1 && integers[1] == MPI_ORDER_C && counts[0] == 9 && counts[1] == 3 && counts[2] == 2);
  MPI_Type_free(&array);
  MPI_Type_free(&outer);
}

static void packing(void) {
  static long whole = -2;
  long double real = 1.5L;
  MPI_Aint places[2], position = 0;
  MPI_Datatype both;
  MPI_Get_address(&whole, places);
  MPI_Get_address(&real, places + 1);
  MPI_Type_create_struct(2, (int[]) {1, 1}, places, (MPI_Datatype[]) {MPI_LONG, MPI_LONG_DOUBLE}, &both);
  MPI_Type_commit(&both);

  unsigned char packed[24], expected[20] = {0xff, 0xff, 0xff, 0xfe, 0x3f, 0xff, 0x80};
  MPI_Pack_external("external32", MPI_BOTTOM, 1, both, packed, sizeof packed, &position);
  CHECK(position == sizeof expected && memcmp(packed, expected, sizeof expected) == 0);
  whole = real = position = 0;
  MPI_Unpack_external("external32", packed, sizeof expected, &position, MPI_BOTTOM, 1, both);
  CHECK(whole == -2 && real == 1.5L);

  int at = 0;
  CHECK(MPI_Pack(MPI_BOTTOM, 1, both, packed, sizeof packed - 1, &at, MPI_COMM_SELF) != MPI_SUCCESS);
  MPI_Pack(MPI_BOTTOM, 1, both, packed, sizeof packed, &at, MPI_COMM_SELF);
  CHECK(at == sizeof packed);
  whole = at = 0;
  MPI_Unpack(packed, sizeof packed, &at, &whole, 1, MPI_LONG, MPI_COMM_SELF);
  CHECK(whole == -2 && at == sizeof whole);
  MPI_Type_free(&both);
}

int main(void) {
  MPI_Init(NULL, NULL);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  predefined();
  contents();
  packing();
  return MPI_Finalize();
}
