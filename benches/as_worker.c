/* Linked with a `lib:` solver of classic puzzles, this makes a `worker:` solver of it. */
#include <stdint.h>
#include <stdio.h>
#include <time.h>

size_t solve(const char *puzzle, size_t limit, uint32_t flags, char *solution, size_t *guesses);

static long long nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

int main(void) {
    char puzzle[82], solution[82] = "";
    size_t count, limit, guesses;
    puts("dokubench-worker 1");
    while (fflush(stdout) == 0 && scanf(" solve %zu %zu %*s", &count, &limit) == 2) {
        while (count-- && scanf("%81s", puzzle) == 1) {
            long long start = nanoseconds();
            size_t found = solve(puzzle, limit, 0, solution, &guesses);
            printf("%zu %s %lld - %zu\n", found, found ? solution : "-", nanoseconds() - start, guesses);
        }
    }
}
