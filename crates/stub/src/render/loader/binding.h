/* ThreadSanitizer cannot see a jump read its entry, so there each call is resolved anew. */
#if defined(__SANITIZE_THREAD__)
#define ROCM_GEN_BINDS 0
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define ROCM_GEN_BINDS 0
#endif
#endif
#ifndef ROCM_GEN_BINDS
#define ROCM_GEN_BINDS 1
#endif

/* Null until the first use, and then the library or `rocm_gen_absent`. A library never gives way. */
static void* rocm_gen_handle;

/* Set once a registration has fallen back, as a library that is opened later would not know of it. */
static void* rocm_gen_missed;

static const char* const rocm_gen_usual_names[] = {ROCM_GEN_LIBRARIES, NULL};

/* The names that this thread is trying, while a library's constructor may call back in here. */
static ROCM_GEN_THREAD const char* const* rocm_gen_trying;

/* Opens the first of `names` that can be opened. It takes no lock, as opening twice is harmless. */
static ROCM_GEN_RARE void* rocm_gen_open_any(const char* const* names)
{
    const char* const* const outer = rocm_gen_trying;
    void* library = NULL;
    rocm_gen_failure[0] = '\0';
    for(; library == NULL && *names != NULL; ++names)
    {
        rocm_gen_trying = names;
        library = rocm_gen_open(*names);
    }
    rocm_gen_trying = outer;
    if(library != NULL)
        rocm_gen_failure[0] = '\0';
    return library;
}

/* Makes `library` the one that calls go to, unless there is one. */
static ROCM_GEN_RARE void rocm_gen_offer(void* library)
{
    ROCM_GEN_SWAP(&rocm_gen_handle, NULL, library);
    ROCM_GEN_SWAP(&rocm_gen_handle, (void*)&rocm_gen_absent, library);
}

static ROCM_GEN_RARE void* rocm_gen_library(void)
{
    void* const known = ROCM_GEN_LOAD(void*, &rocm_gen_handle);
    if(known == NULL || (known == &rocm_gen_absent && rocm_gen_trying != NULL))
    {
        void* const opened = rocm_gen_open_any(rocm_gen_trying != NULL ? rocm_gen_trying : rocm_gen_usual_names);
        rocm_gen_offer(opened != NULL ? opened : (void*)&rocm_gen_absent);
    }
    return ROCM_GEN_LOAD(void*, &rocm_gen_handle);
}

/* Finds the code for a call that is not bound. Only the library's own code is ever bound, so a
   library that is opened later gets the next call, and each thread learns what is lacking. */
ROCM_GEN_HIDDEN rocm_gen_code ROCM_GEN_NAME(resolve)(rocm_gen_function* function);
ROCM_GEN_HIDDEN ROCM_GEN_RARE rocm_gen_code ROCM_GEN_NAME(resolve)(rocm_gen_function* function)
{
    ROCM_GEN_SAVE_ERRORS;
    void* const library = rocm_gen_library();
    void* const address = rocm_gen_address(library, function->name);
    rocm_gen_code code = (rocm_gen_code)(size_t)address;
    if(library == &rocm_gen_absent)
    {
        code = rocm_gen_fallbacks[function->fallback].without_library;
        if(ROCM_GEN_C(strcmp)(function->name, ROCM_GEN_REGISTRATION) == 0)
            ROCM_GEN_STORE(&rocm_gen_missed, library);
    }
    else if(address == NULL || address == &rocm_gen_absent)
    {
        code = rocm_gen_fallbacks[function->fallback].without_function;
        ROCM_GEN_C(snprintf)(rocm_gen_failure, sizeof rocm_gen_failure, "; %s %s", function->name,
                             address == NULL ? "is not in the library" : "leads back to the loader itself");
    }
    else if(ROCM_GEN_BINDS)
        ROCM_GEN_STORE(&function->target, code);
    ROCM_GEN_RESTORE_ERRORS;
    return code;
}

ROCM_GEN_EXPORT int ROCM_GEN_OPEN(const char* path);
ROCM_GEN_EXPORT ROCM_GEN_RARE int ROCM_GEN_OPEN(const char* path)
{
    ROCM_GEN_SAVE_ERRORS;
    const char* const given[] = {path, NULL};
    const char* const* const names = path != NULL ? given : rocm_gen_usual_names;
    void* library = ROCM_GEN_LOAD(void*, &rocm_gen_handle);
    const char* objection = NULL;
    if(library == &rocm_gen_absent && ROCM_GEN_LOAD(void*, &rocm_gen_missed) != NULL)
        objection = "it is too late, as " ROCM_GEN_REGISTRATION " was called without the library";
    else if(path != NULL || library == NULL || library == &rocm_gen_absent)
    {
        if((library = rocm_gen_open_any(names)) != NULL)
            rocm_gen_offer(library);
        if(library != NULL && path != NULL && ROCM_GEN_LOAD(void*, &rocm_gen_handle) != library)
        {
            rocm_gen_close(library);
            objection = "another library is open already";
        }
    }
    if(objection != NULL)
        ROCM_GEN_C(snprintf)(rocm_gen_failure, sizeof rocm_gen_failure, "; %s: %s", names[0], objection);
    ROCM_GEN_RESTORE_ERRORS;
    return library != NULL && objection == NULL;
}

ROCM_GEN_EXPORT int ROCM_GEN_HAS(const char* symbol);
ROCM_GEN_EXPORT ROCM_GEN_RARE int ROCM_GEN_HAS(const char* symbol)
{
    ROCM_GEN_SAVE_ERRORS;
    const rocm_gen_function* function;
    void* address = NULL;
    for(function = ROCM_GEN_NAME(functions); symbol != NULL && function->name != NULL; ++function)
        if(ROCM_GEN_C(strcmp)(function->name, symbol) == 0)
            address = rocm_gen_address(rocm_gen_library(), symbol);
    ROCM_GEN_RESTORE_ERRORS;
    return address != NULL && address != &rocm_gen_absent;
}

ROCM_GEN_EXPORT const char* ROCM_GEN_ERROR(void);
ROCM_GEN_EXPORT ROCM_GEN_RARE const char* ROCM_GEN_ERROR(void)
{
    ROCM_GEN_SAVE_ERRORS;
    /* The reasons are kept by thread, and another one may have been the first to try. */
    if(rocm_gen_failure[0] == '\0' && rocm_gen_library() == &rocm_gen_absent
       && rocm_gen_open_any(rocm_gen_usual_names) != NULL)
        rocm_gen_add_reason(rocm_gen_usual_names[0], "the library was absent at first use");
    ROCM_GEN_RESTORE_ERRORS;
    return rocm_gen_failure[0] != '\0' ? rocm_gen_failure + 2 : NULL;
}
