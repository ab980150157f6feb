/* These are declared here because the names and macros of windows.h clash with those of many APIs. */
#ifndef _WINDOWS_
struct HINSTANCE__;
#define ROCM_GEN_SYSTEM(result) __declspec(dllimport) result __stdcall
ROCM_GEN_SYSTEM(struct HINSTANCE__*) LoadLibraryExA(const char*, void*, unsigned long);
ROCM_GEN_SYSTEM(int) FreeLibrary(struct HINSTANCE__*);
typedef ptrdiff_t(__stdcall* rocm_gen_procedure)();
ROCM_GEN_SYSTEM(rocm_gen_procedure) GetProcAddress(struct HINSTANCE__*, const char*);
ROCM_GEN_SYSTEM(int) GetModuleHandleExA(unsigned long, const char*, struct HINSTANCE__**);
ROCM_GEN_SYSTEM(unsigned long) GetEnvironmentVariableA(const char*, char*, unsigned long);
ROCM_GEN_SYSTEM(unsigned long) GetFullPathNameA(const char*, unsigned long, char*, char**);
ROCM_GEN_SYSTEM(unsigned long) SearchPathA(const char*, const char*, const char*, unsigned long, char*, char**);
ROCM_GEN_SYSTEM(int) MultiByteToWideChar(unsigned, unsigned long, const char*, int, wchar_t*, int);
ROCM_GEN_SYSTEM(void*) AddDllDirectory(const wchar_t*);
ROCM_GEN_SYSTEM(int) RemoveDllDirectory(void*);
ROCM_GEN_SYSTEM(unsigned long)
FormatMessageA(unsigned long, const void*, unsigned long, unsigned long, char*, unsigned long, va_list*);
ROCM_GEN_SYSTEM(unsigned long) GetLastError(void);
ROCM_GEN_SYSTEM(void) SetLastError(unsigned long);
#endif

enum
{
    rocm_gen_as_data = 0x2,         /* LOAD_LIBRARY_AS_DATAFILE */
    rocm_gen_own_folder = 0x100,    /* LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR */
    rocm_gen_safe_folders = 0x1000, /* LOAD_LIBRARY_SEARCH_DEFAULT_DIRS, which lacks the current one */
    rocm_gen_by_address = 0x6,      /* GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS and _UNCHANGED_REFCOUNT */
    rocm_gen_system_text = 0x12ff   /* FORMAT_MESSAGE_FROM_SYSTEM, _IGNORE_INSERTS and _MAX_WIDTH_MASK */
};

#define ROCM_GEN_SAVE_ERRORS const int saved_errno = errno; const unsigned long saved_error = GetLastError()
#define ROCM_GEN_RESTORE_ERRORS errno = saved_errno; SetLastError(saved_error)
#define rocm_gen_close(library) FreeLibrary((struct HINSTANCE__*)(library))

static ROCM_GEN_RARE void* rocm_gen_find(void* library, const char* symbol, const char* version)
{
    void* const address = (void*)(size_t)GetProcAddress((struct HINSTANCE__*)library, symbol);
    struct HINSTANCE__ *found = NULL, *own = NULL;
    GetModuleHandleExA(rocm_gen_by_address, (const char*)address, &found);
    GetModuleHandleExA(rocm_gen_by_address, &rocm_gen_absent, &own);
    return address != NULL && found == own ? &rocm_gen_absent : address;
}

/* Whether Windows has filled a buffer of this size, by the length that it has returned. */
#define ROCM_GEN_FITS(length, size) ((unsigned long)(length) - 1 < (size) - 1)

static ROCM_GEN_RARE int rocm_gen_is_there(const char* name, unsigned long flags)
{
    struct HINSTANCE__* const data = LoadLibraryExA(name, NULL, flags | rocm_gen_as_data);
    if(data != NULL)
        FreeLibrary(data);
    return data != NULL;
}

/* Direct linking looks on PATH too, for the DLL and for those that it needs. No flag asks for that
   without the current folder, so the folders of PATH are added one by one, and removed again. */
static ROCM_GEN_RARE void* rocm_gen_load_with_path(const char* name, unsigned long flags)
{
    char folders[32768], path[4096];
    wchar_t wide[4096];
    void* added[256];
    size_t count = 0;
    int is_located = rocm_gen_is_there(name, flags);
    char* next = ROCM_GEN_FITS(GetEnvironmentVariableA("PATH", folders, sizeof folders), sizeof folders) ? folders : NULL;
    struct HINSTANCE__* library = LoadLibraryExA(name, NULL, flags);
    unsigned long error = GetLastError();
    while(library == NULL && next != NULL && count < sizeof added / sizeof *added)
    {
        char* const folder = next;
        if((next = ROCM_GEN_C(strchr)(folder, ';')) != NULL)
            *next++ = '\0';
        /* A relative folder starts from the current one. */
        if(folder[0] == '\0' || (folder[1] != ':' && folder[1] != '\\')
           || !MultiByteToWideChar(0, 0, folder, -1, wide, sizeof wide / sizeof *wide)
           || (added[count] = AddDllDirectory(wide)) == NULL)
            continue;
        ++count;
        if(!is_located && ROCM_GEN_FITS(SearchPathA(folder, name, ".dll", sizeof path, path, NULL), sizeof path))
        {
            name = path;
            is_located = 1;
        }
        if(is_located)
        {
            library = LoadLibraryExA(name, NULL, flags);
            error = GetLastError();
        }
    }
    while(count > 0)
        RemoveDllDirectory(added[--count]);
    SetLastError(error);
    return library;
}

static ROCM_GEN_RARE void* rocm_gen_open(const char* name)
{
    char text[4096] = "";
    const int is_path = ROCM_GEN_C(strpbrk)(name, "/\\") != NULL
                        && ROCM_GEN_FITS(GetFullPathNameA(name, sizeof text, text, NULL), sizeof text);
    void* const library = is_path ? rocm_gen_load_with_path(text, rocm_gen_safe_folders | rocm_gen_own_folder)
                                  : rocm_gen_load_with_path(name, rocm_gen_safe_folders);
    const char* reason = text;
    if(library == NULL)
    {
        unsigned long length = FormatMessageA(rocm_gen_system_text, NULL, GetLastError(), 0, text, sizeof text, NULL);
        while(length > 0 && text[length - 1] == ' ')
            --length;
        text[length] = '\0';
    }
    else if((reason = rocm_gen_objection(library)) == NULL)
        return library;
    else
        rocm_gen_close(library);
    rocm_gen_add_reason(name, reason);
    return NULL;
}
