// Prints the ns that a push and its pop take in a program that has no copy of clgauge.
#include <clgauge/clgauge.h>
#include <stdio.h>
#include <time.h>

int main(void) {
    const int count = 100000000;
    const clock_t start = clock();
    for (int i = 0; i < count; ++i) {
        clgauge_push("rectify");
        __asm__ volatile("" ::: "memory");
        clgauge_pop();
    }
    printf("%.3f\n", (double)(clock() - start) / CLOCKS_PER_SEC * 1e9 / count);
    return 0;
}
