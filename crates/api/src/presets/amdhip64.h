/* What libamdhip64 exports besides the API of its public headers. */
#ifdef __cplusplus
extern "C" {
#endif

/* The compiler makes each program with kernels call these. */
void** __hipRegisterFatBinary(const void* data);
void __hipUnregisterFatBinary(void** modules);
void __hipRegisterFunction(void** modules, const void* host, char* device, const char* name,
                           unsigned threads, void* thread, void* block, dim3* block_size,
                           dim3* grid_size, int* warp_size);
void __hipRegisterVar(void** modules, void* variable, char* host, char* device, int is_extern,
                      size_t size, int is_constant, int is_global);
void __hipRegisterManagedVar(void* module, void** pointer, void* initial, const char* name,
                             size_t size, unsigned alignment);
void __hipRegisterSurface(void** modules, void* variable, char* host, char* device, int type,
                          int is_extern);
void __hipRegisterTexture(void** modules, void* variable, char* host, char* device, int type,
                          int is_normalised, int is_extern);

/* Debuggers and profilers call these. */
const char* amd_dbgapi_get_build_name(void);
const char* amd_dbgapi_get_git_hash(void);
size_t amd_dbgapi_get_build_id(void);
void __hipGetPCH(const char** text, unsigned* size);
void __hipOnError(const void* details);
const char* hipGetCmdName(unsigned operation);
void hipRegisterTracerCallback(int (*callback)(unsigned, unsigned, void*));
void hipInitActivityCallback(void* id_callback, void* operation_callback, void* argument);
unsigned char hipEnableActivityCallback(unsigned operation, unsigned char is_enabled);

/* From ROCm 6, macros rename these, but programs that use dlsym still ask for them. */
#ifdef hipGetDeviceProperties
#undef hipGetDeviceProperties
#undef hipChooseDevice
hipError_t hipGetDeviceProperties(void* properties, int device);
hipError_t hipChooseDevice(int* device, const void* properties);
#endif

/* Clang converts half floats on the host by these. */
float __gnu_h2f_ieee(unsigned short half);
unsigned short __gnu_f2h_ieee(float value);

#ifdef __cplusplus
}
#endif

/* hip_ext.h has these, but only a HIP compiler can read it. Their linkage depends on the release. */
hipError_t hipExtModuleLaunchKernel(hipFunction_t, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t,
                                    uint32_t, size_t, hipStream_t, void**, void**, hipEvent_t,
                                    hipEvent_t, uint32_t);
hipError_t hipHccModuleLaunchKernel(hipFunction_t, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t,
                                    uint32_t, size_t, hipStream_t, void**, void**, hipEvent_t,
                                    hipEvent_t);
