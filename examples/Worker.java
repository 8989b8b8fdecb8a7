// A `worker:` solver in Java. --warmup gives the JIT time before anything is measured.
//
//   dokubench run builtin:easy --warmup 1 -v band -v 'mine=worker:java examples/Worker.java'

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

public final class Worker {
    private final char[] grid;
    private final int[] used = new int[27];
    long solutions, nodes, guesses;
    String solution = "-";

    Worker(String puzzle, long limit) {
        grid = puzzle.toCharArray();
        for (int cell = 0; cell < 81; cell++) {
            int digit = grid[cell] == '.' ? 0 : 1 << grid[cell] - '1';
            if ((candidates(cell) & digit) != digit) return;
            toggle(cell, digit);
        }
        visit(limit);
    }

    private int candidates(int cell) {
        return 0x1ff & ~(used[cell / 9] | used[9 + cell % 9] | used[18 + cell / 27 * 3 + cell % 9 / 3]);
    }

    private void toggle(int cell, int digit) {
        used[cell / 9] ^= digit;
        used[9 + cell % 9] ^= digit;
        used[18 + cell / 27 * 3 + cell % 9 / 3] ^= digit;
    }

    private void visit(long limit) {
        nodes++;
        int best = -1, fewest = 10;
        for (int cell = 0; cell < 81; cell++) {
            int count = grid[cell] == '.' ? Integer.bitCount(candidates(cell)) : 10;
            if (count < fewest) { best = cell; fewest = count; }
        }
        if (best < 0) {
            if (solutions++ == 0) solution = new String(grid);
            return;
        }
        for (int untried = candidates(best); untried != 0 && solutions < limit; untried &= untried - 1) {
            int digit = Integer.lowestOneBit(untried);
            if (digit != untried) guesses++;
            grid[best] = (char) ('1' + Integer.numberOfTrailingZeros(digit));
            toggle(best, digit);
            visit(limit);
            toggle(best, digit);
        }
        grid[best] = '.';
    }

    public static void main(String[] arguments) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        System.out.println("dokubench-worker 1");
        for (String request; (request = input.readLine()) != null; ) {
            String[] fields = request.split(" ");
            for (int left = Integer.parseInt(fields[1]); left > 0; left--) {
                String puzzle = input.readLine();
                long start = System.nanoTime();
                Worker done = new Worker(puzzle, Long.parseLong(fields[2]));
                long time = System.nanoTime() - start;
                System.out.println(done.solutions + " " + done.solution + " " + time + " " + done.nodes + " " + done.guesses);
            }
        }
    }
}
