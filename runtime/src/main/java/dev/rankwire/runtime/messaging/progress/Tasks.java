package dev.rankwire.runtime.messaging.progress;

import dev.rankwire.runtime.jit.CompilationRoot;
import dev.rankwire.runtime.messaging.progress.Progress.Task;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A rank's unfinished tasks, oldest first. */
final class Tasks {
  private @Nullable Task[] tasks = new Task[8];
  private int count;
  private boolean advancing;

  boolean isEmpty() {
    return count == 0;
  }

  void add(Task task) {
    if (count == tasks.length) {
      tasks = Arrays.copyOf(tasks, count * 2);
    }
    tasks[count++] = task;
  }

  /**
   * Advances each once, and returns whether any ended. Tasks may add tasks, and may poll, which
   * then advances none. One that throws is dropped.
   */
  @CompilationRoot
  boolean advance() {
    if (advancing) {
      return false;
    }
    advancing = true;
    int kept = 0;
    int visited = 0;
    try {
      while (visited < count) {
        Task task = tasks[visited++];
        if (task != null && !task.advance()) {
          if (kept != visited - 1) {
            tasks[kept] = task;
          }
          kept++;
        }
      }
    } finally {
      advancing = false;
      if (kept != visited) {
        drop(kept, visited);
      }
    }
    return kept != visited;
  }

  private void drop(int from, int to) {
    int left = from;
    for (int i = to; i < count; i++) {
      tasks[left++] = tasks[i];
    }
    while (count > left) {
      tasks[--count] = null;
    }
  }
}
