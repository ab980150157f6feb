#if defined(_WIN32)
void* open_library(const char* name)
{
    return LoadLibraryA(name);
}

void describe_failure(const char* name, char* text, size_t size)
{
    snprintf(text, size, "%s: Windows error %lu", name, GetLastError());
}

void* find_symbol(void* handle, const char* name)
{
    return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle), name));
}

void* module_of(const void* address)
{
    HMODULE module = nullptr;
    GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS
                           | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                       static_cast<const char*>(address),
                       &module);
    return module;
}
#else
void* open_library(const char* name)
{
    return dlopen(name, RTLD_NOW | RTLD_LOCAL);
}

void describe_failure(const char* name, char* text, size_t size)
{
    const char* reason = dlerror();
    snprintf(text, size, "%s", reason != nullptr ? reason : name);
}

void* find_symbol(void* handle, const char* name)
{
    return dlsym(handle, name);
}

void* module_of(const void* address)
{
    Dl_info info;
    return dladdr(address, &info) != 0 ? info.dli_fbase : nullptr;
}
#endif

// Its address marks whatever was looked for and is not there.
char absent;

std::atomic<void*> library_handle(nullptr);
thread_local char failure[512];
thread_local const char* unavailable_function;

// Takes no lock: opening a library twice is harmless, and its constructors may call back in here.
void* open_any()
{
    for(const char* name : library_names)
    {
        if(void* handle = open_library(name))
        {
            return handle;
        }
        describe_failure(name, failure, sizeof failure);
    }
    return &absent;
}

void* library()
{
    void* handle = library_handle.load(std::memory_order_acquire);
    if(handle == nullptr)
    {
        void* opened = open_any();
        handle = library_handle.compare_exchange_strong(handle, opened) ? opened : handle;
    }
    return handle;
}

void* look_up(const char* name)
{
    void* handle = library();
    void* symbol = handle == &absent ? nullptr : find_symbol(handle, name);
    // The library's name may lead back here, and calling that would never end.
    return symbol == nullptr || module_of(symbol) == module_of(&absent) ? &absent : symbol;
}

inline void* target(std::atomic<void*>& slot, const char* name)
{
    void* symbol = slot.load(std::memory_order_acquire);
    if(symbol == nullptr)
    {
        symbol = look_up(name);
        slot.store(symbol, std::memory_order_release);
    }
    if(symbol == &absent)
    {
        unavailable_function = name;
        return nullptr;
    }
    return symbol;
}

const char* explain()
{
    if(library() == &absent)
    {
        // The reason is kept by thread, and another one may have been the first to try.
        if(failure[0] == '\0' && open_any() != &absent)
        {
            snprintf(failure, sizeof failure, "the library was absent at first use");
        }
        return failure;
    }
    if(unavailable_function == nullptr)
    {
        return nullptr;
    }
    const char* reason = find_symbol(library(), unavailable_function) == nullptr
                             ? "is not in the library"
                             : "leads back to the loader itself";
    snprintf(failure, sizeof failure, "%s %s", unavailable_function, reason);
    return failure;
}

