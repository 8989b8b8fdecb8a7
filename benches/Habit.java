// A solver with a JIT, for `habits.py`. It has the search of `examples/Worker.java`.
//
//   java Habit EXTRA_PERCENT cmd|worker
//
// That share of the calls solves its puzzle twice. As `cmd`, it buffers its output, and is also a
// stopwatch: its seconds over the puzzles go to standard error.

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;

public final class Habit {
    private Habit() {}

    public static void main(String[] arguments) throws IOException {
        int extraPercent = Integer.parseInt(arguments[0]), calls = 0, left = 0;
        boolean isWorker = arguments[1].equals("worker");
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        PrintWriter output = new PrintWriter(System.out);
        if (isWorker) System.out.println("dokubench-worker 1");
        long began = System.nanoTime();
        for (String line; (line = input.readLine()) != null; ) {
            if (line.startsWith("solve")) {
                left = Integer.parseInt(line.split(" ")[1]);
                continue;
            }
            long start = System.nanoTime();
            if (++calls * extraPercent % 100 < extraPercent) new Worker(line, 1);
            Worker done = new Worker(line, 1);
            long time = System.nanoTime() - start;
            output.println(isWorker ? done.solutions + " " + done.solution + " " + time + " - -" : done.solution);
            if (--left == 0) output.flush();
        }
        output.flush();
        System.err.println((System.nanoTime() - began) / 1e9);
    }
}
