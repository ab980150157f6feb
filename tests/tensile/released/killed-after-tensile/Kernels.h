#include "KernelHeader.h"
// begin a
int a();
// end a
