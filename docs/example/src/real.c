/* A real library, as far as optional.c needs one. It lacks the other functions. */
#include <tiny/tiny.h>

tinyStatus_t tinyCreate(tinyHandle_t* handle)
{
    *handle = NULL;
    return TINY_STATUS_SUCCESS;
}
