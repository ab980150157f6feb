/* Preloaded, this kills the process within its $KILL_AT-th change to a file. A write is cut short. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(name)*)dlsym(RTLD_NEXT, #name))

static int is_last_step(void)
{
    static int steps;
    return __atomic_add_fetch(&steps, 1, __ATOMIC_SEQ_CST) == atoi(getenv("KILL_AT"));
}

ssize_t write(int file, const void* bytes, size_t count)
{
    if(file > STDERR_FILENO && is_last_step())
    {
        REAL(write)(file, bytes, count / 2);
        raise(SIGKILL);
    }
    return REAL(write)(file, bytes, count);
}

int rename(const char* from, const char* to)
{
    if(is_last_step())
        raise(SIGKILL);
    return REAL(rename)(from, to);
}

int unlink(const char* path)
{
    if(is_last_step())
        raise(SIGKILL);
    return REAL(unlink)(path);
}
