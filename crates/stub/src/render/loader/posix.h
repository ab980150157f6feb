/* This tells packaging tools of the libraries: https://systemd.io/ELF_DLOPEN_METADATA */
#if defined(__ELF__)
__asm__(".pushsection .note.dlopen, \"a\", %note\n.balign 4\n"
        ".long 4, 2f - 1f, 0x407c0c0a\n.asciz \"FDO\"\n"
        "1: .asciz " ROCM_GEN_QUOTE(ROCM_GEN_NOTE) "\n2: .balign 4\n.popsection\n");
#endif

/* Defining _GNU_SOURCE for these would change what the API's header declares. */
typedef struct
{
    const char* file;
    void* base;
    const char* symbol;
    void* address;
} rocm_gen_place;

#if defined(__GLIBC__)
typedef struct
{
    char* name;
    unsigned flags;
} rocm_gen_folder;
typedef struct
{
    size_t size;
    unsigned count;
    rocm_gen_folder first; /* The others follow. */
} rocm_gen_search_path;
enum
{
    rocm_gen_get_module = 2,  /* RTLD_DL_LINKMAP */
    rocm_gen_get_folders = 4, /* RTLD_DI_SERINFO */
    rocm_gen_get_size = 5     /* RTLD_DI_SERINFOSIZE */
};
extern int rocm_gen_dladdr1(const void*, rocm_gen_place*, void**, int) __asm__("dladdr1");
extern int rocm_gen_dlinfo(void*, int, rocm_gen_search_path*) __asm__("dlinfo");
extern void* rocm_gen_dlvsym(void*, const char*, const char*) __asm__("dlvsym");
extern int rocm_gen_access(const char*, int) __asm__("access");
#else
extern int rocm_gen_dladdr(const void*, rocm_gen_place*) __asm__(ROCM_GEN_QUOTE(__USER_LABEL_PREFIX__) "dladdr");
#define rocm_gen_dlvsym(library, symbol, version) dlsym(library, symbol)
#endif

#define ROCM_GEN_SAVE_ERRORS const int saved_errno = errno
#define ROCM_GEN_RESTORE_ERRORS errno = saved_errno
#define rocm_gen_close dlclose

static ROCM_GEN_RARE void* rocm_gen_module_of(const void* address)
{
    rocm_gen_place place;
#if defined(__GLIBC__)
    void* module = NULL;
    rocm_gen_dladdr1(address, &place, &module, rocm_gen_get_module);
    return module;
#else
    return rocm_gen_dladdr(address, &place) ? place.base : NULL;
#endif
}

static ROCM_GEN_RARE void* rocm_gen_find(void* library, const char* symbol, const char* version)
{
    void* const address = version != NULL ? rocm_gen_dlvsym(library, symbol, version) : dlsym(library, symbol);
    /* The program's own next dlerror() must not find this failure. */
    dlerror();
    return address != NULL && rocm_gen_module_of(address) == rocm_gen_module_of(&rocm_gen_absent)
               ? &rocm_gen_absent
               : address;
}

static ROCM_GEN_RARE void* rocm_gen_try(const char* path, int flags)
{
    /* As in direct linking, a symbol that the library lacks matters only once it is called. */
    void* const library = dlopen(path, RTLD_LAZY | RTLD_LOCAL | flags);
    const char* const reason = library == NULL ? dlerror() : rocm_gen_objection(library);
    if(library != NULL && reason == NULL)
        return library;
    if(flags == 0 && reason != NULL)
        rocm_gen_add_reason(path, reason);
    if(library != NULL)
        dlclose(library);
    return NULL;
}

#if defined(__GLIBC__)
/* The folders in which `module` looks for libraries. The caller frees them. */
static ROCM_GEN_RARE rocm_gen_search_path* rocm_gen_folders_of(void* module)
{
    rocm_gen_search_path head, *whole;
    if(module == NULL || rocm_gen_dlinfo(module, rocm_gen_get_size, &head) != 0
       || (whole = (rocm_gen_search_path*)__builtin_malloc(sizeof head + head.size)) == NULL)
        return NULL;
    *whole = head;
    rocm_gen_dlinfo(module, rocm_gen_get_folders, whole);
    return whole;
}

/* The folder that has `after` others behind it in `path`, or else "". */
static ROCM_GEN_RARE const char* rocm_gen_from_end(const rocm_gen_search_path* path, size_t after)
{
    return path != NULL && after < path->count ? (&path->first)[path->count - 1 - after].name : "";
}

/* dlopen goes by the RUNPATH of its caller, which may be a shared loader or a sanitizer. So this looks
   in the folders of `module`. It leaves the last ones to dlopen, which knows ld.so's cache too: those
   that the C library and the loader have as well. */
static ROCM_GEN_RARE void* rocm_gen_search(void* module, const char* name)
{
    rocm_gen_search_path* const folders = rocm_gen_folders_of(module);
    rocm_gen_search_path* const of_libc = rocm_gen_folders_of(dlopen("libc.so.6", RTLD_LAZY | RTLD_NOLOAD));
    rocm_gen_search_path* const of_loader = rocm_gen_folders_of(rocm_gen_module_of(&rocm_gen_absent));
    void* library = NULL;
    char path[4096];
    size_t usual = 0, left = folders != NULL ? folders->count : 0;
    while(usual < left
          && __builtin_strcmp(rocm_gen_from_end(folders, usual), rocm_gen_from_end(of_libc, usual)) == 0
          && __builtin_strcmp(rocm_gen_from_end(folders, usual), rocm_gen_from_end(of_loader, usual)) == 0)
        ++usual;
    for(; left > usual && library == NULL; --left)
    {
        __builtin_snprintf(path, sizeof path, "%s/%s", rocm_gen_from_end(folders, left - 1), name);
        if(rocm_gen_access(path, 0) == 0)
            library = rocm_gen_try(path, 0);
    }
    __builtin_free(folders);
    __builtin_free(of_libc);
    __builtin_free(of_loader);
    return library;
}
#endif

static ROCM_GEN_RARE void* rocm_gen_open(const char* name)
{
#if defined(__GLIBC__)
    /* As in direct linking, a library that the process has already comes first. */
    void* library;
    if(__builtin_strchr(name, '/') == NULL
       && ((library = rocm_gen_try(name, RTLD_NOLOAD)) != NULL
           || (library = rocm_gen_search(rocm_gen_module_of(&rocm_gen_absent), name)) != NULL
           || (library = rocm_gen_search(dlopen(NULL, RTLD_LAZY), name)) != NULL))
        return library;
#endif
    return rocm_gen_try(name, 0);
}
