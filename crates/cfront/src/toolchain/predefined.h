/* What GCC 12, or for Windows MSVC, predefines when no compiler is named.
   The language, the system and the processor are defined before this is read. */
#define __STDC__ 1
#define __STDC_HOSTED__ 1

#if defined _WIN32 && !defined __MINGW32__
#define _MSC_VER 1930
#define _MSC_EXTENSIONS 1
#ifdef __cplusplus
#define _MSVC_LANG __cplusplus
#define _NATIVE_WCHAR_T_DEFINED 1
#define _WCHAR_T_DEFINED 1
#endif
#else
#define __GNUC__ 12
#define __GNUC_MINOR__ 2
#define __GNUC_PATCHLEVEL__ 0
#define __VERSION__ "12.2.0"
#define __SIZEOF_INT128__ 16
#define __USER_LABEL_PREFIX__
#ifdef __cplusplus
#define __GNUG__ 12
#define __GXX_RTTI 1
#define __GXX_WEAK__ 1
#endif
#endif

#if __cplusplus >= 201103L
#define __GXX_EXPERIMENTAL_CXX0X__ 1
#define __cpp_attributes 200809L
#define __cpp_constexpr 201603L
#define __cpp_decltype 200707L
#define __cpp_rvalue_references 200610L
#define __cpp_static_assert 201411L
#define __cpp_unicode_characters 201411L
#define __cpp_variadic_templates 200704L
#endif
#if __cplusplus >= 201703L
#define __cpp_inline_variables 201606L
#define __cpp_noexcept_function_type 201510L
#endif
#if __cplusplus >= 202002L
#define __cpp_char8_t 201811L
#define __cpp_concepts 202002L
#endif
#ifdef __EXCEPTIONS
#define __cpp_exceptions 199711L
#endif

#ifdef __linux__
#define __linux 1
#define __gnu_linux__ 1
#define __unix__ 1
#define __unix 1
#define __ELF__ 1
#ifndef __STRICT_ANSI__
#define linux 1
#define unix 1
#endif
#ifdef __cplusplus
#define _GNU_SOURCE 1
#endif
#endif

#ifdef __MINGW32__
#define __MINGW64__ 1
#define WIN32 1
#define WIN64 1
#endif

#if defined _MSC_VER && defined __x86_64__
#undef __x86_64__
#define _M_X64 100
#define _M_AMD64 100
#elif defined _MSC_VER && defined __aarch64__
#undef __aarch64__
#define _M_ARM64 1
#elif defined __x86_64__
#define __x86_64 1
#define __amd64__ 1
#define __amd64 1
#define __MMX__ 1
#define __SSE__ 1
#define __SSE2__ 1
#elif defined __aarch64__
#define __AARCH64EL__ 1
#define __ARM_64BIT_STATE 1
#define __ARM_ARCH 8
#define __ARM_NEON 1
#elif defined __riscv
#define __riscv_xlen 64
#endif

#ifdef _WIN32
#define _WIN64 1
#define __SIZEOF_LONG__ 4
#define __LONG_MAX__ 0x7fffffffL
#define __INT64_TYPE__ long long int
#define __SIZEOF_WCHAR_T__ 2
#define __WCHAR_TYPE__ short unsigned int
#define __WCHAR_MAX__ 0xffff
#define __WCHAR_MIN__ 0
#define __WINT_TYPE__ short unsigned int
#else
#define __LP64__ 1
#define _LP64 1
#define __SIZEOF_LONG__ 8
#define __LONG_MAX__ 0x7fffffffffffffffL
#define __INT64_TYPE__ long int
#define __SIZEOF_WCHAR_T__ 4
#define __WINT_TYPE__ unsigned int
#ifdef __aarch64__
#define __WCHAR_TYPE__ unsigned int
#define __WCHAR_MAX__ 0xffffffffU
#define __WCHAR_MIN__ 0U
#else
#define __WCHAR_TYPE__ int
#define __WCHAR_MAX__ 0x7fffffff
#define __WCHAR_MIN__ (-__WCHAR_MAX__ - 1)
#endif
#endif

#ifdef _MSC_VER
#define __SIZEOF_LONG_DOUBLE__ 8
#define __LDBL_MANT_DIG__ 53
#elif defined __x86_64__
#define __SIZEOF_LONG_DOUBLE__ 16
#define __LDBL_MANT_DIG__ 64
#define __SIZEOF_FLOAT128__ 16
#else
#define __SIZEOF_LONG_DOUBLE__ 16
#define __LDBL_MANT_DIG__ 113
#endif

#define __CHAR_BIT__ 8
#define __SIZEOF_SHORT__ 2
#define __SIZEOF_INT__ 4
#define __SIZEOF_LONG_LONG__ 8
#define __SIZEOF_POINTER__ 8
#define __SIZEOF_SIZE_T__ 8
#define __SIZEOF_PTRDIFF_T__ 8
#define __SIZEOF_FLOAT__ 4
#define __SIZEOF_DOUBLE__ 8
#define __BIGGEST_ALIGNMENT__ 16
#define __SCHAR_MAX__ 0x7f
#define __SHRT_MAX__ 0x7fff
#define __INT_MAX__ 0x7fffffff
#define __LONG_LONG_MAX__ 0x7fffffffffffffffLL
#define __INTPTR_MAX__ 0x7fffffffffffffff
#define __PTRDIFF_MAX__ 0x7fffffffffffffff
#define __UINTPTR_MAX__ 0xffffffffffffffffU
#define __SIZE_MAX__ 0xffffffffffffffffU
#define __INT8_TYPE__ signed char
#define __INT16_TYPE__ short int
#define __INT32_TYPE__ int
#define __UINT8_TYPE__ unsigned char
#define __UINT16_TYPE__ short unsigned int
#define __UINT32_TYPE__ unsigned int
#define __UINT64_TYPE__ unsigned __INT64_TYPE__
#define __INTMAX_TYPE__ __INT64_TYPE__
#define __INTPTR_TYPE__ __INT64_TYPE__
#define __PTRDIFF_TYPE__ __INT64_TYPE__
#define __UINTMAX_TYPE__ __UINT64_TYPE__
#define __UINTPTR_TYPE__ __UINT64_TYPE__
#define __SIZE_TYPE__ __UINT64_TYPE__
#define __CHAR16_TYPE__ short unsigned int
#define __CHAR32_TYPE__ unsigned int
#define __FLT_RADIX__ 2
#define __FLT_MANT_DIG__ 24
#define __DBL_MANT_DIG__ 53
#define __FLT_EVAL_METHOD__ 0
#define __ORDER_LITTLE_ENDIAN__ 1234
#define __ORDER_BIG_ENDIAN__ 4321
#define __BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__
#define __ATOMIC_RELAXED 0
#define __ATOMIC_CONSUME 1
#define __ATOMIC_ACQUIRE 2
#define __ATOMIC_RELEASE 3
#define __ATOMIC_ACQ_REL 4
#define __ATOMIC_SEQ_CST 5
