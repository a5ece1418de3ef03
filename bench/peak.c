/* Prints one x86-64 core's peak rate of 8-bit products in registers, for each instruction set that it has. */
#include <stdio.h>
#include <time.h>

#define ROUNDS 100000000L
#define TWELVE(step) step(0) step(1) step(2) step(3) step(4) step(5) step(6) step(7) step(8) step(9) step(10) step(11)
#define VNNI(n) "vpdpbusd %%zmm14, %%zmm15, %%zmm" #n "\n"
#define AVXVNNI(n) "%{vex%} vpdpbusd %%ymm14, %%ymm15, %%ymm" #n "\n"
#define AVX2(n) "vpmaddubsw %%ymm14, %%ymm15, %%ymm12\n vpaddw %%ymm12, %%ymm" #n ", %%ymm" #n "\n"
#define MEASURE(name, feature, step, bytes)                                                      \
  if (__builtin_cpu_supports(feature)) {                                                         \
    clock_t start = clock();                                                                     \
    for (long i = 0; i < ROUNDS; i++) __asm__ volatile(TWELVE(step)::);                          \
    report(name, 2.0 * bytes * 12 * ROUNDS, clock() - start);                                    \
  }

/* It is a call of its own, so that the loops above overwrite no register that holds a value. */
__attribute__((noipa)) static void report(const char *name, double operations, clock_t ticks) {
  printf("%s: %.0f G operations a second\n", name, operations * CLOCKS_PER_SEC / (double)ticks / 1e9);
}

int main(void) {
  MEASURE("vnni", "avx512vnni", VNNI, 64)
  MEASURE("avxvnni", "avxvnni", AVXVNNI, 32)
  MEASURE("avx2", "avx2", AVX2, 32)
  return 0;
}
