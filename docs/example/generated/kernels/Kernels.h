// rocm-gen: generated from Tensile kernels. Do not edit.
#pragma once
#include <hip/hip_runtime.h>
#include <hip/hip_ext.h>

#include "KernelHeader.h"

// rocm-gen: merged "scale_by_two" 55 b7755aec9d70bcf2
extern "C" __global__ void scale_by_two(float* value);
// rocm-gen: end b7755aec9d70bcf2
// rocm-gen: merged "scale_by_three" 57 8cd529900457ce78
extern "C" __global__ void scale_by_three(float* value);
// rocm-gen: end 8cd529900457ce78
// rocm-gen: merged "negate" 49 a3ee81f8e1df439b
extern "C" __global__ void negate(float* value);
// rocm-gen: end a3ee81f8e1df439b
// rocm-gen: merged "clear" 48 faf65f68c20a5dca
extern "C" __global__ void clear(float* value);
// rocm-gen: end faf65f68c20a5dca
