/* Each function calls what its table entry points to. None can pass on variable arguments. */
#define ROCM_GEN_INDEX(result, name, parameters, arguments, fallback) rocm_gen_index_##name,
enum
{
    ROCM_GEN_WRAPPERS(ROCM_GEN_INDEX, ROCM_GEN_INDEX, ROCM_GEN_NOTHING) rocm_gen_count
};

static rocm_gen_code rocm_gen_target(int index)
{
    rocm_gen_function* const function = &ROCM_GEN_NAME(functions)[index];
    const rocm_gen_code bound = ROCM_GEN_LOAD(rocm_gen_code, &function->target);
    return bound != 0 ? bound : ROCM_GEN_NAME(resolve)(function);
}

/* A fallback that ignores its arguments has no parameters, which the sanitizers would mind. */
#if defined(__clang__)
#define ROCM_GEN_UNCHECKED __attribute__((no_sanitize("function", "cfi")))
#else
#define ROCM_GEN_UNCHECKED
#endif

/* A label keeps each definition clear of what any header means by its name. MSVC has no labels. */
#if !defined(_MSC_VER)
#define ROCM_GEN_HEAD(result, name, own_name, symbol, parameters) \
    ROCM_GEN_EXPORT result own_name parameters __asm__(ROCM_GEN_QUOTE(__USER_LABEL_PREFIX__) symbol); \
    ROCM_GEN_UNCHECKED result own_name parameters
#elif ROCM_GEN_HAS_HEADER
#define ROCM_GEN_HEAD(result, name, own_name, symbol, parameters) result name parameters
#else
#define ROCM_GEN_HEAD(result, name, own_name, symbol, parameters) ROCM_GEN_EXPORT result name parameters
#endif

#define ROCM_GEN_RETURNING(result, name, parameters, arguments, fallback) \
    typedef result rocm_gen_type_##name parameters; \
    ROCM_GEN_HEAD(result, name, rocm_gen_wrapper_##name, #name, parameters) \
    { \
        return ((rocm_gen_type_##name*)rocm_gen_target(rocm_gen_index_##name))arguments; \
    }
#define ROCM_GEN_VOID(result, name, parameters, arguments, fallback) \
    typedef result rocm_gen_type_##name parameters; \
    ROCM_GEN_HEAD(result, name, rocm_gen_wrapper_##name, #name, parameters) \
    { \
        ((rocm_gen_type_##name*)rocm_gen_target(rocm_gen_index_##name))arguments; \
    }
ROCM_GEN_WRAPPERS(ROCM_GEN_RETURNING, ROCM_GEN_VOID, ROCM_GEN_NOTHING)
