/* A few constants, standing in for the OpenCL headers. */
#pragma once

#define CL_SUCCESS               0
#define CL_DEVICE_NOT_FOUND      -1
#define CL_OUT_OF_RESOURCES      -5
#define CL_BUILD_PROGRAM_FAILURE -11
#define CL_INVALID_VALUE         -30

#define CL_DEVICE_TYPE_DEFAULT (1 << 0)
#define CL_DEVICE_TYPE_CPU     (1 << 1)
#define CL_DEVICE_TYPE_GPU     (1 << 2)
#define CL_DEVICE_TYPE_ALL     0xFFFFFFFF
