/* A program that uses the library if it is there. */
#include <stdio.h>
#include <tiny/tiny.h>

const char* tiny_loader_error(void);

int main(void)
{
    tinyHandle_t handle;
    const tinyStatus_t status = tinyCreate(&handle);
    if(status == TINY_STATUS_SUCCESS)
        puts("It works.");
    else
        printf("%s: %s\n", tinyGetErrorString(status), tiny_loader_error());
    return 0;
}
