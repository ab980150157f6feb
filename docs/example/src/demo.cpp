// Uses the stub library, the OpenCL error strings and the merged kernels.
#include <cstdio>

#include <tiny/tiny.h>

#include "clext.h"

extern "C" void scale_by_two(float* value);

int main()
{
    tinyHandle_t handle = nullptr;
    std::printf("tiny %d: %s\n", tinyGetVersion(), tinyGetErrorString(tinyCreate(&handle)));
    std::printf("OpenCL -11: %s\n", clGetErrorString(-11));

    float value = 21;
    scale_by_two(&value);
    std::printf("kernel: %g\n", value);
}
