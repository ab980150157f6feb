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

/* Null until the first use, and then the library or `rocm_gen_absent`. */
static void* rocm_gen_handle;

/* Opens `path`, or else the first of the usual names that can be opened. */
static ROCM_GEN_RARE void* rocm_gen_open_any(const char* path)
{
    static const char* const usual[] = {ROCM_GEN_LIBRARIES, NULL};
    const char* const given[] = {path, NULL};
    const char* const* name = path != NULL ? given : usual;
    void* library = NULL;
    rocm_gen_failure[0] = '\0';
    while(library == NULL && *name != NULL)
        library = rocm_gen_open(*name++);
    if(library != NULL)
        rocm_gen_failure[0] = '\0';
    return library;
}

/* Takes no lock: opening a library twice is harmless, and its constructors may call back in here. */
static ROCM_GEN_RARE void* rocm_gen_library(void)
{
    if(ROCM_GEN_LOAD(void*, &rocm_gen_handle) == NULL)
    {
        void* const opened = rocm_gen_open_any(NULL);
        ROCM_GEN_SWAP(&rocm_gen_handle, NULL, opened != NULL ? opened : (void*)&rocm_gen_absent);
    }
    return ROCM_GEN_LOAD(void*, &rocm_gen_handle);
}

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

/* Finds the code for a call that has not been bound yet: the library's, or else the fallback. */
ROCM_GEN_HIDDEN rocm_gen_code ROCM_GEN_NAME(resolve)(rocm_gen_function* function);
ROCM_GEN_HIDDEN ROCM_GEN_RARE rocm_gen_code ROCM_GEN_NAME(resolve)(rocm_gen_function* function)
{
    ROCM_GEN_SAVE_ERRORS;
    void* const library = rocm_gen_library();
    void* const address = rocm_gen_address(library, function->name);
    const int is_found = address != NULL && address != &rocm_gen_absent;
    const rocm_gen_code code = is_found ? (rocm_gen_code)(size_t)address : rocm_gen_fallbacks[function->fallback];
    if(!is_found && library != &rocm_gen_absent)
    {
        /* A function that the library lacks stays unbound, so that each thread learns of it. */
        ROCM_GEN_C(snprintf)(rocm_gen_failure, sizeof rocm_gen_failure, "%s %s", function->name,
                             address == NULL ? "is not in the library" : "leads back to the loader itself");
    }
    else if(ROCM_GEN_BINDS)
    {
        ROCM_GEN_STORE(&function->target, code);
        /* Another thread may have opened the library meanwhile. */
        if(ROCM_GEN_LOAD(void*, &rocm_gen_handle) != library)
            ROCM_GEN_STORE(&function->target, (rocm_gen_code)ROCM_GEN_UNBOUND);
    }
    ROCM_GEN_RESTORE_ERRORS;
    return code;
}

ROCM_GEN_EXPORT int ROCM_GEN_OPEN(const char* path);
ROCM_GEN_EXPORT ROCM_GEN_RARE int ROCM_GEN_OPEN(const char* path)
{
    ROCM_GEN_SAVE_ERRORS;
    void* const before = ROCM_GEN_LOAD(void*, &rocm_gen_handle);
    const int was_open = before != NULL && before != &rocm_gen_absent;
    void* library = was_open && path == NULL ? before : rocm_gen_open_any(path);
    rocm_gen_function* function;
    if(library != NULL)
    {
        ROCM_GEN_SWAP(&rocm_gen_handle, NULL, library);
        ROCM_GEN_SWAP(&rocm_gen_handle, (void*)&rocm_gen_absent, library);
        /* The calls that have fallen back go to the library from now on. */
        for(function = ROCM_GEN_NAME(functions); ROCM_GEN_BINDS && !was_open && function->name != NULL; ++function)
            ROCM_GEN_STORE(&function->target, (rocm_gen_code)ROCM_GEN_UNBOUND);
        if(path != NULL && ROCM_GEN_LOAD(void*, &rocm_gen_handle) != library)
        {
            rocm_gen_close(library);
            library = NULL;
            rocm_gen_add_reason(path, "another library is open already");
        }
    }
    ROCM_GEN_RESTORE_ERRORS;
    return library != NULL;
}

ROCM_GEN_EXPORT int ROCM_GEN_HAS(const char* symbol);
ROCM_GEN_EXPORT ROCM_GEN_RARE int ROCM_GEN_HAS(const char* symbol)
{
    ROCM_GEN_SAVE_ERRORS;
    const rocm_gen_function* function = ROCM_GEN_NAME(functions);
    void* address = NULL;
    while(function->name != NULL && ROCM_GEN_C(strcmp)(function->name, symbol) != 0)
        ++function;
    if(function->name != NULL)
        address = rocm_gen_address(rocm_gen_library(), symbol);
    ROCM_GEN_RESTORE_ERRORS;
    return address != NULL && address != &rocm_gen_absent;
}

ROCM_GEN_EXPORT const char* ROCM_GEN_ERROR(void);
ROCM_GEN_EXPORT ROCM_GEN_RARE const char* ROCM_GEN_ERROR(void)
{
    ROCM_GEN_SAVE_ERRORS;
    /* The reasons are kept by thread, and another one may have been the first to try. */
    if(rocm_gen_failure[0] == '\0' && rocm_gen_library() == &rocm_gen_absent && rocm_gen_open_any(NULL) != NULL)
        rocm_gen_add_reason("", "the library was absent at first use");
    ROCM_GEN_RESTORE_ERRORS;
    return rocm_gen_failure[0] != '\0' ? rocm_gen_failure : NULL;
}
