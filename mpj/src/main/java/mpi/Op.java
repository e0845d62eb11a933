package mpi;

import dev.rankwire.mpj.Errors;
import dev.rankwire.mpj.Operation;

/** A reduction's operation. */
public class Op {
  private final Operation operation;

  Op(Operation operation) {
    this.operation = operation;
  }

  public Op(User_function function, boolean commute) throws MPIException {
    Errors.given(function, "the operation's function");
    operation =
        new Operation(
            (in, inOut, count, type) ->
                function.Call(in, 0, inOut, 0, count, (Datatype) type.handle()),
            commute);
  }

  /** The code is ignored. */
  public Op(User_function function, boolean commute, int opCode) throws MPIException {
    this(function, commute);
  }

  public void free() throws MPIException {}

  static Operation of(Op op) {
    return Errors.given(op, "the operation").operation;
  }
}
