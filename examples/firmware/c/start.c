// What the board needs before newlib's own start-up: a vector table, and the FPU switched on.
#include <stdint.h>
#include <stdlib.h>

void _start(void);

static void reset(void) {
    volatile uint32_t *coprocessor_access = (uint32_t *)0xe000ed88;
    *coprocessor_access |= 0xf << 20;
    __asm__ volatile("dsb\nisb");
    _start();
}

static void fault(void) { _Exit(2); }

__attribute__((section(".vectors"))) const struct {
    uint32_t stack;
    void (*handlers[3])(void);
} vectors = {0x20400000, {reset, fault, fault}};
