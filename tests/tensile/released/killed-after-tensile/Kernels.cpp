#include "Kernels.h"
// begin a
int a() { return 1; }
// end a
// begin late
int late() {
    int value = 0;
 