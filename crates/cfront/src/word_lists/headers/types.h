/* The type names that GCC and Clang know without any header. */
typedef __int128 __int128_t;
typedef unsigned __int128 __uint128_t;
typedef float _Float32;
typedef double _Float64, _Float32x;
typedef long double _Float64x, __float80;
typedef __float128 _Float128;
typedef _Float16 __fp16;
