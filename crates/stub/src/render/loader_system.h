#include <errno.h>
#include <stddef.h>
#include <stdio.h>

typedef void (*rocm_gen_code)(void);

typedef struct
{
    rocm_gen_code target; /* Where a call goes. The jumps count on this coming first. */
    const char* symbol;
    const char* version;
    rocm_gen_code fallback;
} rocm_gen_function;

#if defined(_MSC_VER) && !defined(__clang__)
#define ROCM_GEN_THREAD __declspec(thread)
#define ROCM_GEN_LOAD(type, place) ((type)ReadPointerAcquire((void* const volatile*)(place)))
#define ROCM_GEN_STORE(place, value) WritePointerRelease((void* volatile*)(place), (void*)(value))
#define ROCM_GEN_SET_IF_NULL(place, value) InterlockedCompareExchangePointer(place, value, NULL)
#else
#define ROCM_GEN_THREAD __thread
#define ROCM_GEN_LOAD(type, place) __atomic_load_n(place, __ATOMIC_ACQUIRE)
#define ROCM_GEN_STORE(place, value) __atomic_store_n(place, value, __ATOMIC_RELEASE)
#define ROCM_GEN_SET_IF_NULL(place, value) (void)__sync_bool_compare_and_swap(place, NULL, value)
#endif

/* Why this thread could not open the library, or forward its latest call that was not. */
static ROCM_GEN_THREAD char rocm_gen_failure[512];

#if defined(_WIN32)
static ROCM_GEN_RARE void* rocm_gen_open(const char* name)
{
    char reason[256];
    DWORD length, error;
    /* This is the order of direct linking, less the current folder, where anyone may put a DLL. */
    HMODULE module = LoadLibraryExA(name, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    if(module == NULL)
    {
        char path[4096];
        char folders[32768];
        error = GetLastError();
        length = GetEnvironmentVariableA("PATH", folders, sizeof folders);
        if(length != 0 && length < sizeof folders)
        {
            length = SearchPathA(folders, name, ".dll", sizeof path, path, NULL);
            if(length != 0 && length < sizeof path)
            {
                module = LoadLibraryExA(path, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
                error = GetLastError();
            }
        }
    }
    if(module != NULL)
        return module;
    length = FormatMessageA(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL, error,
                            0, reason, sizeof reason, NULL);
    while(length > 0 && (unsigned char)reason[length - 1] <= ' ')
        --length;
    snprintf(rocm_gen_failure, sizeof rocm_gen_failure, "%s: %.*s (Windows error %lu)", name,
             (int)length, reason, error);
    return NULL;
}

static ROCM_GEN_RARE void* rocm_gen_find(void* library, const rocm_gen_function* function)
{
    return (void*)(size_t)GetProcAddress((HMODULE)library, function->symbol);
}

static ROCM_GEN_RARE void* rocm_gen_module_of(const void* address)
{
    HMODULE module = NULL;
    GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS
                           | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                       (const char*)address, &module);
    return module;
}
#else
#include <dlfcn.h>

#if defined(__GLIBC__) && !defined(__USE_GNU) || defined(__linux__) && !defined(_GNU_SOURCE)
/* Defining _GNU_SOURCE for these would change what the API's header declares. */
typedef struct
{
    const char* dli_fname;
    void* dli_fbase;
    const char* dli_sname;
    void* dli_saddr;
} rocm_gen_info;
extern int rocm_gen_dladdr(const void*, rocm_gen_info*) __asm__("dladdr");
extern void* rocm_gen_dlvsym(void*, const char*, const char*) __asm__("dlvsym");
#else
#define rocm_gen_info Dl_info
#define rocm_gen_dladdr dladdr
#define rocm_gen_dlvsym dlvsym
#endif

static ROCM_GEN_RARE void* rocm_gen_open(const char* name)
{
    /* As in direct linking, a symbol that the library lacks matters only once it is called. */
    void* library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    if(library == NULL)
    {
        const char* reason = dlerror();
        snprintf(rocm_gen_failure, sizeof rocm_gen_failure, "%s", reason ? reason : name);
    }
    return library;
}

static ROCM_GEN_RARE void* rocm_gen_find(void* library, const rocm_gen_function* function)
{
    void* address;
#if defined(__GLIBC__)
    if(function->version != NULL)
        address = rocm_gen_dlvsym(library, function->symbol, function->version);
    else
#endif
        address = dlsym(library, function->symbol);
    /* The program's own next dlerror() must not find this failure. */
    if(address == NULL)
        dlerror();
    return address;
}

static ROCM_GEN_RARE void* rocm_gen_module_of(const void* address)
{
    rocm_gen_info info;
    return rocm_gen_dladdr(address, &info) != 0 ? info.dli_fbase : NULL;
}
#endif
