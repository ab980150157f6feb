#pragma once
typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef struct { long long integer; long double floating; } max_align_t;
#ifdef __cplusplus
typedef decltype(nullptr) nullptr_t;
#define NULL __null
#else
typedef __WCHAR_TYPE__ wchar_t;
#define NULL ((void*)0)
#if __STDC_VERSION__ >= 202000L
typedef __typeof__(nullptr) nullptr_t;
#endif
#endif
#define offsetof(type, member) __builtin_offsetof(type, member)
