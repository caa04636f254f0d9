#include "program/columns_kernel.h"

Kernel kernel_portable(void) {
    return (Kernel){run_steps, widen, narrow};
}
