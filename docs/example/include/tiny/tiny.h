/* The public header of a made-up GPU library. */
#pragma once

#include <stddef.h>

#include "tiny_types.h"

/* CMake generates this header; other builds do without it. */
#if __has_include(<tiny/tiny-export.h>)
#include <tiny/tiny-export.h>
#else
#define TINY_EXPORT
#endif

#ifdef __cplusplus
extern "C" {
#endif

TINY_EXPORT tinyStatus_t tinyCreate(tinyHandle_t* handle);
TINY_EXPORT tinyStatus_t tinyDestroy(tinyHandle_t handle);
TINY_EXPORT tinyStatus_t tinyScale(tinyHandle_t handle, float values[], size_t count, float factor);

TINY_EXPORT const char* tinyGetErrorString(tinyStatus_t status);
TINY_EXPORT int         tinyGetVersion(void);

#ifdef __cplusplus
}
#endif
