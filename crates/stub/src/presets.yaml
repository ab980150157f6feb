# The conventions of each ROCm API. The first entry also serves headers of unknown name.
hiptensor:
  include: hiptensor/hiptensor.h
  export-macro: HIPTENSOR_EXPORT
  prefix: hiptensor
  status-type: hiptensorStatus_t
  return-value: HIPTENSOR_STATUS_NOT_SUPPORTED
  unknown-status: HIPTENSOR_STATUS_UNKNOWN
  returns:
    hiptensorGetHiprtVersion: -1
    hiptensorGetVersion: HIPTENSOR_MAJOR_VERSION * 1000000 + HIPTENSOR_MINOR_VERSION * 1000 + HIPTENSOR_PATCH_VERSION
amd_comgr:
  include: amd_comgr.h
  export-macro: AMD_COMGR_API
  prefix: amd_comgr_
  status-type: amd_comgr_status_t
  return-value: AMD_COMGR_STATUS_ERROR
hip:
  include: hip/hip_runtime_api.h
  prefix: hip
  status-type: hipError_t
  return-value: hipErrorNotSupported
  unknown-status: hipErrorUnknown
  internal: hip_init
hipblas:
  include: hipblas/hipblas.h
  export-macro: HIPBLAS_EXPORT
  prefix: hipblas
  status-type: hipblasStatus_t
  return-value: HIPBLAS_STATUS_NOT_SUPPORTED
hipblaslt:
  include: hipblaslt/hipblaslt.h
  export-macro: HIPBLASLT_EXPORT
  prefix: hipblasLt
  status-type: hipblasStatus_t
  return-value: HIPBLAS_STATUS_NOT_SUPPORTED
hipfft:
  include: hipfft/hipfft.h
  export-macro: HIPFFT_EXPORT
  prefix: hipfft
  status-type: hipfftResult
  return-value: HIPFFT_NOT_SUPPORTED
hiprand:
  include: hiprand/hiprand.h
  export-macro: HIPRANDAPI
  prefix: hiprand
  status-type: hiprandStatus_t
  return-value: HIPRAND_STATUS_NOT_IMPLEMENTED
hiprtc:
  include: hip/hiprtc.h
  prefix: hiprtc
  status-type: hiprtcResult
  return-value: HIPRTC_ERROR_INTERNAL_ERROR
hipsolver:
  include: hipsolver/hipsolver.h
  export-macro: HIPSOLVER_EXPORT
  prefix: hipsolver
  status-type: hipsolverStatus_t
  return-value: HIPSOLVER_STATUS_NOT_SUPPORTED
hipsparse:
  include: hipsparse/hipsparse.h
  export-macro: HIPSPARSE_EXPORT
  prefix: hipsparse
  status-type: hipsparseStatus_t
  return-value: HIPSPARSE_STATUS_NOT_SUPPORTED
hsa:
  include: hsa/hsa.h
  export-macro: HSA_API
  prefix: hsa_
  status-type: hsa_status_t
  return-value: HSA_STATUS_ERROR
hsa_ext_amd:
  include: hsa/hsa_ext_amd.h
  # Some of its functions lack HSA_API, so the prefix alone selects.
  prefix: hsa_amd_
  status-type: hsa_status_t
  return-value: HSA_STATUS_ERROR
miopen:
  include: miopen/miopen.h
  export-macro: MIOPEN_EXPORT
  prefix: miopen
  status-type: miopenStatus_t
  return-value: miopenStatusNotImplemented
rccl:
  include: rccl/rccl.h
  prefix: [nccl, pnccl]
  status-type: ncclResult_t
  return-value: ncclInvalidUsage
rocblas:
  include: rocblas/rocblas.h
  export-macro: ROCBLAS_EXPORT
  prefix: rocblas_
  status-type: rocblas_status
  return-value: rocblas_status_not_implemented
rocfft:
  include: rocfft/rocfft.h
  export-macro: ROCFFT_EXPORT
  prefix: rocfft_
  status-type: rocfft_status
  return-value: rocfft_status_failure
rocm_smi:
  include: rocm_smi/rocm_smi.h
  prefix: rsmi_
  status-type: rsmi_status_t
  return-value: RSMI_STATUS_NOT_SUPPORTED
rocrand:
  include: rocrand/rocrand.h
  export-macro: ROCRANDAPI
  prefix: rocrand_
  status-type: rocrand_status
  return-value: ROCRAND_STATUS_INTERNAL_ERROR
rocsparse:
  include: rocsparse/rocsparse.h
  export-macro: ROCSPARSE_EXPORT
  prefix: rocsparse_
  status-type: rocsparse_status
  return-value: rocsparse_status_not_implemented
