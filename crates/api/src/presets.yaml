# What the headers of ROCm's APIs cannot tell by themselves. presets.rs says what each key means.

amd_comgr:
  header: [amd_comgr/amd_comgr.h, amd_comgr.h]
  export-macro: AMD_COMGR_API
  prefixes: [amd_comgr_]

amdhip64:
  header: [hip/hip_runtime_api.h]
  is-whole-library: true
  more-headers: [hip/hiprtc.h, hip/hip_deprecated.h, hip/hip_gl_interop.h]
  declarations: amdhip64
  uses-hip: true
  prefixes: [hip, __hip, __gnu_, amd_dbgapi_get_]
  not-exported: [hip_init]
  unknown-status: hipErrorUnknown
  functions: &hip-without-a-gpu
    hipGetDevice: {returns: hipErrorNoDevice}
    hipGetDeviceCount: {returns: hipErrorNoDevice, stores-zero-through: 0}
    hipInit: {returns: hipErrorNoDevice}

amdsmi:
  header: [amd_smi/amdsmi.h]
  functions:
    amdsmi_init: {returns: AMDSMI_STATUS_DRIVER_NOT_LOADED}
    amdsmi_get_socket_handles: {returns: AMDSMI_STATUS_NOT_INIT, stores-zero-through: 0}
    amdsmi_get_processor_handles: {returns: AMDSMI_STATUS_NOT_INIT, stores-zero-through: 1}

hip:
  header: [hip/hip_runtime_api.h]
  uses-hip: true
  prefixes: [hip]
  not-exported: [hip_init]
  other-prefixes: [__hip]
  unknown-status: hipErrorUnknown
  functions: *hip-without-a-gpu

hipblas:
  header: [hipblas/hipblas.h]
  uses-hip: true
  export-macro: HIPBLAS_EXPORT
  prefixes: [hipblas]

hipblaslt:
  header: [hipblaslt/hipblaslt.h]
  uses-hip: true
  export-macro: HIPBLASLT_EXPORT
  prefixes: [hipblasLt]

hipfft:
  header: [hipfft/hipfft.h]
  uses-hip: true
  export-macro: HIPFFT_EXPORT
  prefixes: [hipfft]

hiprand:
  header: [hiprand/hiprand.h]
  uses-hip: true
  export-macro: HIPRANDAPI
  prefixes: [hiprand]

hiprtc:
  header: [hip/hiprtc.h]
  uses-hip: true
  prefixes: [hiprtc]

hipsolver:
  header: [hipsolver/hipsolver.h]
  uses-hip: true
  export-macro: HIPSOLVER_EXPORT
  prefixes: [hipsolver]

hipsparse:
  header: [hipsparse/hipsparse.h]
  uses-hip: true
  export-macro: HIPSPARSE_EXPORT
  prefixes: [hipsparse]

hipsparselt:
  header: [hipsparselt/hipsparselt.h]
  uses-hip: true
  prefixes: [hipsparseLt]

hiptensor:
  header: [hiptensor/hiptensor.h]
  uses-hip: true
  export-macro: HIPTENSOR_EXPORT
  prefixes: [hiptensor]
  # The header that has these may not be on the path at configure time.
  status-type: hiptensorStatus_t
  return-value: HIPTENSOR_STATUS_NOT_SUPPORTED
  unknown-status: HIPTENSOR_STATUS_UNKNOWN
  functions:
    hiptensorGetHiprtVersion: {returns: "-1"}
    hiptensorGetVersion:
      returns: HIPTENSOR_MAJOR_VERSION * 1000000 + HIPTENSOR_MINOR_VERSION * 1000 + HIPTENSOR_PATCH_VERSION

hsa:
  header: [hsa/hsa.h]
  export-macro: HSA_API
  prefixes: [hsa_]
  return-value: HSA_STATUS_ERROR
  functions: &hsa-without-a-gpu
    hsa_init: {returns: HSA_STATUS_ERROR_OUT_OF_RESOURCES}
    hsa_iterate_agents: {returns: HSA_STATUS_ERROR_NOT_INITIALIZED}

hsa-runtime64:
  header: [hsa/hsa.h]
  is-whole-library: true
  more-headers: [hsa/hsa_ext_amd.h, hsa/hsa_ext_image.h, hsa/hsa_ext_finalize.h]
  prefixes: [hsa_]
  return-value: HSA_STATUS_ERROR
  functions: *hsa-without-a-gpu

hsa_ext_amd:
  header: [hsa/hsa_ext_amd.h]
  prefixes: [hsa_amd_]
  return-value: HSA_STATUS_ERROR

hsakmt:
  header: [hsakmt/hsakmt.h, hsakmt.h]
  functions:
    hsaKmtOpenKFD: {returns: HSAKMT_STATUS_KERNEL_IO_CHANNEL_NOT_OPENED}
    hsaKmtAcquireSystemProperties: {returns: HSAKMT_STATUS_KERNEL_IO_CHANNEL_NOT_OPENED}

migraphx:
  header: [migraphx/migraphx.h]

miopen:
  header: [miopen/miopen.h]
  uses-hip: true
  export-macro: MIOPEN_EXPORT
  prefixes: [miopen]

rccl:
  header: [rccl/rccl.h]
  uses-hip: true
  prefixes: [nccl, pnccl]
  other-prefixes: [msccl, pmsccl]
  return-value: ncclInvalidUsage

rocblas:
  header: [rocblas/rocblas.h]
  uses-hip: true
  export-macro: ROCBLAS_EXPORT
  prefixes: [rocblas_]

rocdecode:
  header: [rocdecode/rocdecode.h]
  more-headers: [rocdecode/rocparser.h, rocdecode/roc_bitstream_reader.h]
  uses-hip: true
  prefixes: [rocDec]

rocfft:
  header: [rocfft/rocfft.h]
  export-macro: ROCFFT_EXPORT
  prefixes: [rocfft_]

rocjpeg:
  header: [rocjpeg/rocjpeg.h]
  uses-hip: true
  prefixes: [rocJpeg]

rocm_smi:
  header: [rocm_smi/rocm_smi.h]
  prefixes: [rsmi_]
  functions:
    rsmi_init: {returns: RSMI_STATUS_INIT_ERROR}
    # The real one succeeds, which a stub never does.
    rsmi_num_monitor_devices: {stores-zero-through: 0}

rocprofiler-sdk:
  header: [rocprofiler-sdk/rocprofiler.h]
  more-headers:
    - rocprofiler-sdk/registration.h
    - rocprofiler-sdk/experimental/counters.h
    - rocprofiler-sdk/experimental/thread_trace.h
  uses-hip: true
  prefixes: [rocprofiler_]
  # Each tool defines this itself.
  not-exported: [rocprofiler_configure]

rocrand:
  header: [rocrand/rocrand.h]
  uses-hip: true
  export-macro: ROCRANDAPI
  prefixes: [rocrand_]

rocsolver:
  header: [rocsolver/rocsolver.h]
  uses-hip: true
  prefixes: [rocsolver_]

rocsparse:
  header: [rocsparse/rocsparse.h]
  uses-hip: true
  export-macro: ROCSPARSE_EXPORT
  prefixes: [rocsparse_]

roctracer:
  header: [roctracer/roctracer.h]
  more-headers: [roctracer/roctracer_ext.h]
  prefixes: [roctracer_]

roctx:
  header: [rocprofiler-sdk-roctx/roctx.h, roctracer/roctx.h]
  uses-hip: true
  prefixes: [roctx]
  status-type: int
  return-value: "-1"
