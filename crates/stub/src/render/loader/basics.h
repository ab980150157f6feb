#include <errno.h>
#include <stddef.h>
#if !defined(_WIN32)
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
static const rocm_gen_code rocm_gen_fallbacks[] = {ROCM_GEN_FALLBACKS};

typedef struct
{
    rocm_gen_code target; /* Where a call goes. */
    const char* name;     /* Null in the entry that ends the table. */
    size_t fallback;
} rocm_gen_function;

#ifdef ROCM_GEN_JUMPS
__attribute__((visibility("hidden"))) extern rocm_gen_function ROCM_GEN_NAME(functions)[];
__attribute__((visibility("hidden"))) void ROCM_GEN_NAME(bind)(void);
#define ROCM_GEN_UNBOUND ROCM_GEN_NAME(bind)
#else
#define ROCM_GEN_UNBOUND 0
#define ROCM_GEN_ENTRY(result, name, parameters, arguments, fallback) {0, #name, fallback},
#define ROCM_GEN_NOTHING(result, name, parameters, arguments, fallback)
static rocm_gen_function ROCM_GEN_NAME(functions)[] = {
    ROCM_GEN_WRAPPERS(ROCM_GEN_ENTRY, ROCM_GEN_ENTRY, ROCM_GEN_NOTHING) {0, NULL, 0}};
#endif

/* Its address stands for what was looked for and is not there. */
static char rocm_gen_absent;

/* Why this thread has last failed to open the library, or to forward a call. */
static ROCM_GEN_THREAD char rocm_gen_failure[2048];

static ROCM_GEN_RARE void rocm_gen_add_reason(const char* name, const char* reason)
{
    char* const text = rocm_gen_failure;
    const size_t length = ROCM_GEN_C(strlen)(text);
    if(ROCM_GEN_C(strstr)(text, reason) == NULL || ROCM_GEN_C(strstr)(text, name) == NULL)
        ROCM_GEN_C(snprintf)(text + length, sizeof rocm_gen_failure - length,
                             ROCM_GEN_C(strstr)(reason, name) == reason ? "%s%.0s%s" : "%s%s: %s",
                             length > 0 ? "; " : "", name, reason);
}

#define ROCM_GEN_LEADS_BACK "it leads back to the loader itself"
