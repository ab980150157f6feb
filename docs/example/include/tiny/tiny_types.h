#pragma once

typedef struct tinyContext* tinyHandle_t;

typedef enum
{
    TINY_STATUS_SUCCESS       = 0,
    TINY_STATUS_INVALID_VALUE = 1,
    TINY_STATUS_NOT_SUPPORTED = 2
} tinyStatus_t;
