package dev.rankwire.pmi.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CallNamesTest {
  @ParameterizedTest
  @CsvSource({
    "MPI_Recv,recv",
    "MPI_Send_c,send",
    "MPI_Ssend,sSend",
    "MPI_Mprobe,mProbe",
    "MPI_Sendrecv_replace,sendRecv_replace",
    "MPI_Ibarrier,iBarrier",
    "MPI_Intercomm_create,intercomm_create",
    "MPI_Comm_accept,accept",
    "MPI_Win_test,Win.test",
    "MPI_Init_thread,Init_thread",
    "MPI_Finalize,Finalize",
    "allReduce,allReduce"
  })
  void aCFunctionHasItsMethodsName(String call, String method) {
    assertThat(CallNames.inJava(call)).isEqualTo(method);
  }
}
