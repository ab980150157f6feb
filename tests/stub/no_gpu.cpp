// Calls each function of "functions.h" in the library argv[1], and prints what it returns and stores.
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <initializer_list>
#include <type_traits>

#define _Bool bool
namespace api {
#include "declarations.h"
}

static const int untouched = 0x11111111;
static int buffers[32][1024];
static int buffer_count;
static int enum_value;

static int callback() { return 0; }

template <class T> static T argument()
{
    if constexpr(std::is_function_v<std::remove_pointer_t<T>>)
        return (T)callback;
    else if constexpr(std::is_pointer_v<T>)
        return (T)buffers[buffer_count++];
    else if constexpr(std::is_integral_v<T>)
        return 1;
    else if constexpr(std::is_enum_v<T>)
        return (T)enum_value;
    else
        return T{};
}

// Each call has a process of its own, since some crash where the runtime has not started.
template <class Result, class... Parameters>
static void call(void* library, const char* name, Result (*)(Parameters...))
{
    const auto function = (Result(*)(Parameters...))dlsym(library, name);
    if(function == nullptr)
        return;
    if(fork() != 0)
    {
        wait(nullptr);
        return;
    }
    alarm(5);
    long result = 0;
    if constexpr(std::is_integral_v<Result> || std::is_enum_v<Result>)
        result = (long)function(argument<Parameters>()...);
    else
        function(argument<Parameters>()...);
    bool has_stored = false;
    for(int index = 0; index < buffer_count; ++index)
        has_stored |= buffers[index][0] != untouched;
    std::printf("%s(%d) %ld %s\n", name, enum_value, result, has_stored && enum_value == 0 ? "stores" : "");
    std::fflush(stdout);
    _exit(0);
}

int main(int, char** argv)
{
    void* const library = dlopen(argv[1], RTLD_LAZY);
    std::memset(buffers, 0x11, sizeof buffers);
    for(const int value : {0, 12345})
    {
        enum_value = value;
#define CALL(name) call(library, #name, (decltype(&api::name))nullptr);
#include "functions.h"
    }
    return library == nullptr;
}
