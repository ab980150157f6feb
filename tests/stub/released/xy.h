/* The baselines beside this header are what release 0.1.0 wrote for it: as-cxx.yaml with no
   option, and as-c.yaml with -std=c11. They must never be written again. */
#include <stddef.h>
#include <stdint.h>

#define XY_VERSION_MINOR 3
#define XY_FLAG_SYNC 0x10

#ifdef __cplusplus
template <class T> struct xy_pair { T x, y; };
typedef xy_pair<float> xy_complex;
typedef bool xy_flag;
enum xy_mode : uint8_t { XY_FAST, XY_SAFE };
extern "C" {
#else
typedef struct { float x, y; } xy_complex;
typedef int xy_flag;
enum xy_mode { XY_FAST, XY_SAFE };
#endif

typedef enum { XY_OK, XY_FAILED, XY_STATUS_COUNT } xy_status;
typedef struct xy_context* xy_handle;
typedef void (*xy_hook)(int code, void* user);

typedef struct
{
    int count;
    struct xy_range { size_t first, last; } range;
    union { float ratio; unsigned bits : 6; };
    char reserved[16];
} xy_table;

extern const char* const xy_version;
xy_status xy_open(const wchar_t* name, enum xy_mode mode, xy_handle* handle);
xy_status xy_read(xy_handle handle, xy_table* table, xy_flag* is_complete, xy_hook hook);
xy_status xy_scale(xy_handle handle, const xy_complex* factor, ...);

#ifdef __cplusplus
}
#endif
