// rocm-gen: generated from Tensile kernels. Do not edit.
#include "Kernels.h"
// rocm-gen: merged "scale_by_two" 71 b72ac90022ccca19
extern "C" __global__ void scale_by_two(float* value) { *value *= 2; }
// rocm-gen: end b72ac90022ccca19
// rocm-gen: merged "scale_by_three" 73 28e2577b9ec5c0b3
extern "C" __global__ void scale_by_three(float* value) { *value *= 3; }
// rocm-gen: end 28e2577b9ec5c0b3
// rocm-gen: merged "negate" 70 cf7c6a9fc2ed8cdd
extern "C" __global__ void negate(float* value) { *value = -*value; }
// rocm-gen: end cf7c6a9fc2ed8cdd
// rocm-gen: merged "clear" 63 8ef054edd077699a
extern "C" __global__ void clear(float* value) { *value = 0; }
// rocm-gen: end 8ef054edd077699a
// rocm-gen: seal f47f9a79c1fbf6fc
