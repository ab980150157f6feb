//! What the headers of ROCm's APIs cannot tell by themselves. [`Preset`] says what each field means.

use super::{Preset, no_gpu};

pub(super) static PRESETS: &[Preset] = &[
    Preset {
        name: "amd_comgr",
        header: &["amd_comgr/amd_comgr.h", "amd_comgr.h"],
        export_macro: Some("AMD_COMGR_API"),
        prefixes: &["amd_comgr_"],
        functions: no_gpu::COMGR,
        ..Preset::PLAIN
    },
    Preset {
        name: "amdhip64",
        header: &["hip/hip_runtime_api.h"],
        is_whole_library: true,
        more_headers: &["hip/hiprtc.h", "hip/hip_deprecated.h", "hip/hip_gl_interop.h"],
        declarations: Some(include_str!("amdhip64.h")),
        uses_hip: true,
        prefixes: &["hip", "__hip", "__gnu_", "amd_dbgapi_get_"],
        // From ROCm 7, only libhiprtc has these.
        optional_prefixes: &["hiprtc"],
        not_exported: &["hip_init"],
        unknown_status: Some("hipErrorUnknown"),
        return_value: Some("hipErrorNoDevice"),
        functions: no_gpu::HIP,
        ..Preset::PLAIN
    },
    Preset {
        name: "amdsmi",
        header: &["amd_smi/amdsmi.h"],
        feature_macro: Some("ENABLE_ESMI_LIB"),
        functions: no_gpu::AMDSMI,
        ..Preset::PLAIN
    },
    Preset {
        name: "hip",
        header: &["hip/hip_runtime_api.h"],
        uses_hip: true,
        prefixes: &["hip"],
        not_exported: &["hip_init"],
        other_prefixes: &["__hip"],
        unknown_status: Some("hipErrorUnknown"),
        return_value: Some("hipErrorNoDevice"),
        functions: no_gpu::HIP,
        ..Preset::PLAIN
    },
    Preset {
        name: "hipblas",
        header: &["hipblas/hipblas.h"],
        uses_hip: true,
        export_macro: Some("HIPBLAS_EXPORT"),
        prefixes: &["hipblas"],
        ..Preset::PLAIN
    },
    Preset {
        name: "hipblaslt",
        header: &["hipblaslt/hipblaslt.h"],
        more_headers: &["hipblaslt/hipblaslt-ext-op.h"],
        uses_hip: true,
        export_macro: Some("HIPBLASLT_EXPORT"),
        prefixes: &["hipblasLt", "hipblaslt"],
        ..Preset::PLAIN
    },
    Preset {
        name: "hipfft",
        header: &["hipfft/hipfft.h"],
        more_headers: &["hipfft/hipfftXt.h", "hipfft/hipfftMp.h"],
        // Only a build with MPI has these.
        optional_prefixes: &["hipfftMp", "hipfftXtSetDistribution", "hipfftXtSetSubformatDefault"],
        uses_hip: true,
        export_macro: Some("HIPFFT_EXPORT"),
        prefixes: &["hipfft"],
        ..Preset::PLAIN
    },
    Preset {
        name: "hiprand",
        header: &["hiprand/hiprand.h"],
        uses_hip: true,
        export_macro: Some("HIPRANDAPI"),
        prefixes: &["hiprand"],
        ..Preset::PLAIN
    },
    Preset {
        name: "hiprtc",
        header: &["hip/hiprtc.h"],
        uses_hip: true,
        prefixes: &["hiprtc"],
        ..Preset::PLAIN
    },
    Preset {
        name: "hipsolver",
        header: &["hipsolver/hipsolver.h"],
        uses_hip: true,
        export_macro: Some("HIPSOLVER_EXPORT"),
        prefixes: &["hipsolver"],
        ..Preset::PLAIN
    },
    Preset {
        name: "hipsparse",
        header: &["hipsparse/hipsparse.h"],
        uses_hip: true,
        export_macro: Some("HIPSPARSE_EXPORT"),
        prefixes: &["hipsparse"],
        ..Preset::PLAIN
    },
    Preset {
        name: "hipsparselt",
        header: &["hipsparselt/hipsparselt.h"],
        uses_hip: true,
        prefixes: &["hipsparseLt"],
        ..Preset::PLAIN
    },
    Preset {
        name: "hiptensor",
        header: &["hiptensor/hiptensor.h"],
        uses_hip: true,
        export_macro: Some("HIPTENSOR_EXPORT"),
        prefixes: &["hiptensor"],
        // The header that has these may not be on the path at configure time.
        status_type: Some("hiptensorStatus_t"),
        return_value: Some("HIPTENSOR_STATUS_NOT_SUPPORTED"),
        unknown_status: Some("HIPTENSOR_STATUS_UNKNOWN"),
        functions: no_gpu::HIPTENSOR,
        ..Preset::PLAIN
    },
    Preset {
        name: "hsa",
        header: &["hsa/hsa.h"],
        export_macro: Some("HSA_API"),
        prefixes: &["hsa_"],
        return_value: Some("HSA_STATUS_ERROR_NOT_INITIALIZED"),
        functions: no_gpu::HSA,
        ..Preset::PLAIN
    },
    Preset {
        name: "hsa-runtime64",
        header: &["hsa/hsa.h"],
        is_whole_library: true,
        more_headers: &[
            "hsa/hsa_ext_amd.h",
            "hsa/hsa_ext_image.h",
            "hsa/hsa_ext_finalize.h",
            "hsa/hsa_ven_amd_loader.h",
            "hsa/hsa_ven_amd_pc_sampling.h",
        ],
        declarations: Some(include_str!("hsa-runtime64.h")),
        prefixes: &["hsa_", "_amdgpu_r_debug"],
        // Programs get these from a table of extensions.
        optional_prefixes: &["hsa_ven_amd_loader_"],
        return_value: Some("HSA_STATUS_ERROR_NOT_INITIALIZED"),
        functions: no_gpu::HSA,
        ..Preset::PLAIN
    },
    Preset {
        name: "hsa_ext_amd",
        header: &["hsa/hsa_ext_amd.h"],
        prefixes: &["hsa_amd_"],
        return_value: Some("HSA_STATUS_ERROR_NOT_INITIALIZED"),
        ..Preset::PLAIN
    },
    Preset {
        name: "hsakmt",
        header: &["hsakmt/hsakmt.h", "hsakmt.h"],
        functions: no_gpu::HSAKMT,
        ..Preset::PLAIN
    },
    Preset { name: "migraphx", header: &["migraphx/migraphx.h"], ..Preset::PLAIN },
    Preset {
        name: "miopen",
        header: &["miopen/miopen.h"],
        uses_hip: true,
        export_macro: Some("MIOPEN_EXPORT"),
        prefixes: &["miopen"],
        feature_macro: Some("MIOPEN_BETA_API"),
        ..Preset::PLAIN
    },
    Preset {
        name: "rccl",
        header: &["rccl/rccl.h"],
        uses_hip: true,
        prefixes: &["nccl", "pnccl", "msccl", "pmsccl", "rccl", "prccl"],
        return_value: Some("ncclInvalidUsage"),
        ..Preset::PLAIN
    },
    Preset {
        name: "rocblas",
        header: &["rocblas/rocblas.h"],
        uses_hip: true,
        export_macro: Some("ROCBLAS_EXPORT"),
        prefixes: &["rocblas_"],
        feature_macro: Some("ROCBLAS_BETA_FEATURES_API"),
        ..Preset::PLAIN
    },
    Preset {
        name: "rocdecode",
        header: &["rocdecode/rocdecode.h"],
        more_headers: &["rocdecode/rocparser.h", "rocdecode/roc_bitstream_reader.h"],
        uses_hip: true,
        prefixes: &["rocDec"],
        ..Preset::PLAIN
    },
    Preset {
        name: "rocfft",
        header: &["rocfft/rocfft.h"],
        export_macro: Some("ROCFFT_EXPORT"),
        prefixes: &["rocfft_"],
        feature_macro: Some("ROCFFT_BUILD_OFFLINE_TUNER"),
        ..Preset::PLAIN
    },
    Preset {
        name: "rocjpeg",
        header: &["rocjpeg/rocjpeg.h"],
        uses_hip: true,
        prefixes: &["rocJpeg"],
        ..Preset::PLAIN
    },
    Preset {
        name: "rocm_smi",
        header: &["rocm_smi/rocm_smi.h"],
        prefixes: &["rsmi_"],
        functions: no_gpu::ROCM_SMI,
        ..Preset::PLAIN
    },
    Preset {
        name: "rocprofiler-sdk",
        header: &["rocprofiler-sdk/rocprofiler.h"],
        more_headers: &[
            "rocprofiler-sdk/registration.h",
            "rocprofiler-sdk/spm.h",
            "rocprofiler-sdk/experimental/counters.h",
            "rocprofiler-sdk/experimental/thread_trace.h",
        ],
        uses_hip: true,
        prefixes: &["rocprofiler_"],
        // Each tool defines this itself.
        not_exported: &["rocprofiler_configure"],
        ..Preset::PLAIN
    },
    Preset {
        name: "rocrand",
        header: &["rocrand/rocrand.h"],
        uses_hip: true,
        export_macro: Some("ROCRANDAPI"),
        prefixes: &["rocrand_"],
        ..Preset::PLAIN
    },
    Preset {
        name: "rocsolver",
        header: &["rocsolver/rocsolver.h"],
        uses_hip: true,
        prefixes: &["rocsolver_"],
        ..Preset::PLAIN
    },
    Preset {
        name: "rocsparse",
        header: &["rocsparse/rocsparse.h"],
        uses_hip: true,
        export_macro: Some("ROCSPARSE_EXPORT"),
        prefixes: &["rocsparse_"],
        feature_macro: Some("ROCSPARSE_WITH_MEMSTAT"),
        ..Preset::PLAIN
    },
    Preset {
        name: "roctracer",
        header: &["roctracer/roctracer.h"],
        more_headers: &["roctracer/roctracer_ext.h"],
        prefixes: &["roctracer_"],
        ..Preset::PLAIN
    },
    Preset {
        name: "roctx",
        header: &["rocprofiler-sdk-roctx/roctx.h", "roctracer/roctx.h"],
        uses_hip: true,
        prefixes: &["roctx"],
        status_type: Some("int"),
        return_value: Some("-1"),
        ..Preset::PLAIN
    },
];
