/* The microcontroller that a model is to run on. */
#ifndef NETC_INTEGER_DEVICE_H
#define NETC_INTEGER_DEVICE_H

#include <stddef.h>

typedef enum { CPU_CORTEX_M0, CPU_CORTEX_M4, CPU_RISCV32, CPU_AVR, CPU_COUNT } Cpu;

typedef enum {
    ARITHMETIC_HOST, /* there is no device: float64 preprocessing and a float32 network */
    ARITHMETIC_INTEGER,
    ARITHMETIC_FLOAT32,
} Arithmetic;

typedef struct {
    Cpu cpu;
    Arithmetic arithmetic;
    size_t flash, ram; /* the most bytes that the model may add to an image, or 0 for any number */
} Device;

#endif
