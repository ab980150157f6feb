#include <errno.h>
#include <stddef.h>
#if defined(_WIN32)
#include <stdarg.h>
#else
#include <dlfcn.h>
#endif

/* The builtins need no header, whose names might clash with the API's. */
#if defined(_MSC_VER)
#include <intrin.h>
#include <stdio.h>
#include <string.h>
#define ROCM_GEN_C(function) function
#else
#define ROCM_GEN_C(function) __builtin_##function
#endif

#ifdef __cplusplus
extern "C" {
#endif

#if defined(_WIN32)
#define ROCM_GEN_HIDDEN
#define ROCM_GEN_VISIBLE __declspec(dllexport)
#else
#define ROCM_GEN_HIDDEN __attribute__((used, visibility("hidden")))
#define ROCM_GEN_VISIBLE __attribute__((used, visibility("default")))
#endif
#if ROCM_GEN_IS_PRIVATE
#define ROCM_GEN_EXPORT ROCM_GEN_HIDDEN
#else
#define ROCM_GEN_EXPORT ROCM_GEN_VISIBLE
#endif

/* Optimising the code that runs once would double this file's time to compile. */
#if defined(__clang__)
#define ROCM_GEN_RARE __attribute__((optnone, noinline))
#elif defined(__GNUC__)
#define ROCM_GEN_RARE __attribute__((optimize("O0")))
#else
#define ROCM_GEN_RARE
#endif

#if defined(_MSC_VER) && !defined(__clang__)
#define ROCM_GEN_THREAD __declspec(thread)
#define ROCM_GEN_LOAD(type, place) (*(type const volatile*)(place))
#define ROCM_GEN_STORE(place, value) _InterlockedExchangePointer((void**)(place), (void*)(value))
#define ROCM_GEN_SWAP(place, old, value) _InterlockedCompareExchangePointer(place, value, old)
#else
#define ROCM_GEN_THREAD __thread
#define ROCM_GEN_LOAD(type, place) __atomic_load_n(place, __ATOMIC_SEQ_CST)
#define ROCM_GEN_STORE(place, value) __atomic_store_n(place, value, __ATOMIC_SEQ_CST)
#define ROCM_GEN_SWAP(place, old, value) (void)__sync_bool_compare_and_swap(place, old, value)
#endif

#define ROCM_GEN_TEXT(text) #text
#define ROCM_GEN_QUOTE(text) ROCM_GEN_TEXT(text)
#define ROCM_GEN_SYMBOL(name) ROCM_GEN_PREFIX #name

typedef void (*rocm_gen_code)(void);
#define ROCM_GEN_FALLBACK(absent, lacking) \
    {(rocm_gen_code)rocm_gen_fallback_##absent, (rocm_gen_code)rocm_gen_fallback_##lacking},
static const struct
{
    rocm_gen_code without_library, without_function;
} rocm_gen_fallbacks[] = {ROCM_GEN_FALLBACKS};

typedef struct
{
    rocm_gen_code target; /* Where a call goes. */
    const char* name;     /* Null in the entry that ends the table. */
    size_t fallback;
} rocm_gen_function;

#ifdef ROCM_GEN_JUMPS
__attribute__((visibility("hidden"))) extern rocm_gen_function ROCM_GEN_NAME(functions)[];
#else
#define ROCM_GEN_ENTRY(result, name, parameters, arguments, fallback) {0, #name, fallback},
#define ROCM_GEN_NOTHING(result, name, parameters, arguments, fallback)
static rocm_gen_function ROCM_GEN_NAME(functions)[] = {
    ROCM_GEN_WRAPPERS(ROCM_GEN_ENTRY, ROCM_GEN_ENTRY, ROCM_GEN_NOTHING) {0, NULL, 0}};
#endif

/* Its address stands for what was looked for and is not there. */
static char rocm_gen_absent;

/* Why this thread has last failed to open the library, or to forward a call. Each reason follows "; ". */
static ROCM_GEN_THREAD char rocm_gen_failure[2048];

static ROCM_GEN_RARE void rocm_gen_add_reason(const char* name, const char* reason)
{
    const size_t length = ROCM_GEN_C(strlen)(rocm_gen_failure);
    char* const added = rocm_gen_failure + length;
    if(ROCM_GEN_C(strstr)(reason, name) == reason)
        ROCM_GEN_C(snprintf)(added, sizeof rocm_gen_failure - length, "; %s", reason);
    else
        ROCM_GEN_C(snprintf)(added, sizeof rocm_gen_failure - length, "; %s: %s", name, reason);
    /* Two ways of searching may come to the same file. */
    if(ROCM_GEN_C(strstr)(rocm_gen_failure, added) != added)
        *added = '\0';
}

/* A symbol of the loader itself gives `rocm_gen_absent`, as calling it would never end. */
static void* rocm_gen_find(void* library, const char* symbol, const char* version);

/* The address of the function `name` in `library`; null or `rocm_gen_absent` if it has none. */
static ROCM_GEN_RARE void* rocm_gen_address(void* library, const char* name)
{
    if(library == &rocm_gen_absent)
        return NULL;
#define ROCM_GEN_OTHER_NAME(own, symbol, version) \
    if(ROCM_GEN_C(strcmp)(name, #own) == 0) \
        return rocm_gen_find(library, symbol, version);
    ROCM_GEN_OTHER_NAMES(ROCM_GEN_OTHER_NAME)
    return rocm_gen_find(library, name, NULL);
}

/* Why `library` cannot be the real one, or null. */
static ROCM_GEN_RARE const char* rocm_gen_objection(void* library)
{
    const rocm_gen_function* function = ROCM_GEN_NAME(functions);
    void* address = NULL;
    while(address == NULL && function->name != NULL)
        address = rocm_gen_address(library, function++->name);
    if(address == NULL)
        return "it has neither " ROCM_GEN_FIRST_NAME " nor any other function of the API";
    return address == &rocm_gen_absent ? "it leads back to the loader itself" : NULL;
}
