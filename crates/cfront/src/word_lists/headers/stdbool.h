#pragma once
#ifdef __cplusplus
#define _Bool bool
#elif __STDC_VERSION__ < 202000L
#define bool _Bool
#define true 1
#define false 0
#endif
#define __bool_true_false_are_defined 1
