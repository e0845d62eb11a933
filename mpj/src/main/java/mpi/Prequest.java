package mpi;

import java.util.function.Supplier;

/** A send or receive that can be started again and again. */
public class Prequest extends Request {
  private final Supplier<Request> starter;

  Prequest(Supplier<Request> starter) {
    super(null);
    this.starter = starter;
  }

  public void Start() throws MPIException {
    transfer = starter.get().transfer;
  }

  public static void Startall(Prequest[] requests) throws MPIException {
    for (Prequest request : requests) {
      if (request != null) {
        request.Start();
      }
    }
  }
}
