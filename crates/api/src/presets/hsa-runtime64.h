/* What libhsa-runtime64 exports besides the API of its public headers. */
#ifdef __cplusplus
extern "C" {
#endif

/* Debuggers read this `struct r_debug`. All zero, it lists no code object. */
extern struct rocm_gen_r_debug
{
    void* words[5];
} _amdgpu_r_debug;

#ifdef __cplusplus
}
#endif
