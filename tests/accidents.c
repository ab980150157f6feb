/* Preloaded, this causes one accident, and says so.
 *
 * The process gets $SIGNAL within its $SIGNAL_AT-th change to a file, or the $FAIL_AT-th of the
 * calls that $FAIL names ends in an I/O error. */
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(name)*)dlsym(RTLD_NEXT, #name))

static int is_step(const char* setting, int* steps)
{
    const char* step = getenv(setting);
    if(!step || __atomic_add_fetch(steps, 1, __ATOMIC_SEQ_CST) != atoi(step))
        return 0;
    REAL(write)(STDERR_FILENO, "accident\n", 9);
    return 1;
}

static int is_signalled(void)
{
    static int steps;
    return is_step("SIGNAL_AT", &steps);
}

/* The pause lets a handler on another thread do its worst. */
static void send_signal(void)
{
    kill(getpid(), atoi(getenv("SIGNAL")));
    usleep(10000);
}

static int fails(const char* call)
{
    static int steps;
    const char* calls = getenv("FAIL");
    if(!calls || !strstr(calls, call) || !is_step("FAIL_AT", &steps))
        return 0;
    errno = EIO;
    return 1;
}

ssize_t write(int file, const void* bytes, size_t count)
{
    struct stat status;
    if(file <= STDERR_FILENO || fstat(file, &status) != 0 || !S_ISREG(status.st_mode))
        return REAL(write)(file, bytes, count);
    if(is_signalled())
    {
        const ssize_t written = REAL(write)(file, bytes, (count + 1) / 2);
        send_signal();
        return written;
    }
    return fails("write") ? -1 : REAL(write)(file, bytes, count);
}

int rename(const char* from, const char* to)
{
    if(is_signalled())
        send_signal();
    return fails("rename") ? -1 : REAL(rename)(from, to);
}

int unlink(const char* path)
{
    if(is_signalled())
        send_signal();
    return fails("unlink") ? -1 : REAL(unlink)(path);
}

ssize_t read(int file, void* bytes, size_t count)
{
    return fails("read") ? -1 : REAL(read)(file, bytes, count);
}

int open64(const char* path, int flags, ...)
{
    va_list more;
    va_start(more, flags);
    const mode_t mode = va_arg(more, mode_t);
    va_end(more);
    return fails("open") ? -1 : REAL(open64)(path, flags, mode);
}

DIR* opendir(const char* path)
{
    return fails("open") ? NULL : REAL(opendir)(path);
}

int statx(int folder, const char* path, int flags, unsigned mask, struct statx* status)
{
    return fails("stat") ? -1 : REAL(statx)(folder, path, flags, mask, status);
}
