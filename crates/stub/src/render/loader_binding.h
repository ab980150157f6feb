/* Its address stands for a library that was looked for and is not there. */
static char rocm_gen_absent;
static void* rocm_gen_handle;
static ROCM_GEN_THREAD const rocm_gen_function* rocm_gen_unavailable;

/* A library's name may lead back here, and calling what is found there would never end. */
static ROCM_GEN_RARE int rocm_gen_is_own(const void* address)
{
    return address != NULL && rocm_gen_module_of(address) == rocm_gen_module_of(&rocm_gen_absent);
}

static ROCM_GEN_RARE void* rocm_gen_open_any(void)
{
    void* best = &rocm_gen_absent;
    const char* const* name;
    for(name = rocm_gen_libraries; *name != NULL; ++name)
    {
        void* library = rocm_gen_open(*name);
        if(library == NULL)
            continue;
        best = library;
        if(!rocm_gen_is_own(rocm_gen_find(library, ROCM_GEN_NAME(functions))))
            break;
    }
    return best;
}

/* Takes no lock: opening a library twice is harmless, and its constructors may call back in here. */
static ROCM_GEN_RARE void* rocm_gen_library(void)
{
    if(ROCM_GEN_LOAD(void*, &rocm_gen_handle) == NULL)
    {
        void* opened = rocm_gen_open_any();
        ROCM_GEN_SET_IF_NULL(&rocm_gen_handle, opened);
    }
    return ROCM_GEN_LOAD(void*, &rocm_gen_handle);
}

/* Finds the code for a call that has not been bound yet: the library's, or else the fallback. */
ROCM_GEN_HIDDEN rocm_gen_code ROCM_GEN_NAME(resolve)(rocm_gen_function* function);
ROCM_GEN_HIDDEN ROCM_GEN_RARE rocm_gen_code ROCM_GEN_NAME(resolve)(rocm_gen_function* function)
{
#if defined(_WIN32)
    const DWORD last_error = GetLastError();
#endif
    const int error_number = errno;
    void* const library = rocm_gen_library();
    void* const address = library == &rocm_gen_absent ? NULL : rocm_gen_find(library, function);
    const int is_found = address != NULL && !rocm_gen_is_own(address);
    const rocm_gen_code code = is_found ? (rocm_gen_code)(size_t)address : function->fallback;
    /* A function that the library lacks stays unbound, so that each thread learns of it. */
    if(!is_found && library != &rocm_gen_absent)
        rocm_gen_unavailable = function;
    else if(ROCM_GEN_BINDS)
        ROCM_GEN_STORE(&function->target, code);
    errno = error_number;
#if defined(_WIN32)
    SetLastError(last_error);
#endif
    return code;
}

static ROCM_GEN_RARE const char* rocm_gen_explain(void)
{
    void* const library = rocm_gen_library();
    if(library == &rocm_gen_absent)
    {
        /* The reason is kept by thread, and another one may have been the first to try. */
        if(rocm_gen_failure[0] == '\0' && rocm_gen_open_any() != &rocm_gen_absent)
            return "the library was absent at first use";
        return rocm_gen_failure;
    }
    if(rocm_gen_unavailable == NULL)
        return NULL;
    snprintf(rocm_gen_failure, sizeof rocm_gen_failure, "%s %s", rocm_gen_unavailable->symbol,
             rocm_gen_find(library, rocm_gen_unavailable) == NULL
                 ? "is not in the library"
                 : "leads back to the loader itself");
    return rocm_gen_failure;
}
