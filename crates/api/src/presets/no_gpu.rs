//! What the real libraries answer on a machine with no GPU, where that is not their usual failure.

use super::{PresetFunction, PresetStore};

const fn returns(name: &'static str, value: &'static str) -> PresetFunction {
    PresetFunction { name, returns: Some(value), stores: &[], body: None }
}

const fn stores(name: &'static str, stores: &'static [PresetStore]) -> PresetFunction {
    PresetFunction { name, returns: None, stores, body: None }
}

const fn runs(name: &'static str, body: &'static str) -> PresetFunction {
    PresetFunction { name, returns: None, stores: &[], body: Some(body) }
}

const ZERO_THROUGH_FIRST: &[PresetStore] = &[PresetStore { parameter: 0, value: "0" }];
const ZERO_THROUGH_SECOND: &[PresetStore] = &[PresetStore { parameter: 1, value: "0" }];
const HIP_VERSION: &[PresetStore] = &[PresetStore { parameter: 0, value: "HIP_VERSION" }];

pub(super) const HIP: &[PresetFunction] = &[
    PresetFunction { stores: HIP_VERSION, ..returns("hipDriverGetVersion", "hipSuccess") },
    PresetFunction { stores: HIP_VERSION, ..returns("hipRuntimeGetVersion", "hipSuccess") },
    stores("hipGetDeviceCount", ZERO_THROUGH_FIRST),
    stores("__hipGetPCH", ZERO_THROUGH_SECOND),
    returns("hipGetStreamDeviceId", "-1"),
    returns("hipDrvGetErrorName", "hipErrorInvalidValue"),
    returns("hipDrvGetErrorString", "hipErrorInvalidValue"),
    runs("hipCreateChannelDesc", "$result made = {x, y, z, w, f}; return made;"),
    runs("__hipRegisterManagedVar", REGISTER_MANAGED_VARIABLE),
    runs("__gnu_h2f_ieee", HALF_TO_FLOAT),
    runs("__gnu_f2h_ieee", FLOAT_TO_HALF),
];

// The bodies below use the names that `amdhip64.h` gives the parameters.

/// Host code reaches a `__managed__` variable through this pointer, with a GPU or without.
const REGISTER_MANAGED_VARIABLE: &str = "\
    char* storage = (char*)malloc(size + alignment + 1);
    if(storage && alignment)
        storage += (alignment - (size_t)storage % alignment) % alignment;
    *(void**)pointer = storage ? memcpy(storage, initial, size) : initial;";

/// Clang converts half floats on the host by these two, so they have to give the true results.
const HALF_TO_FLOAT: &str = "\
    const unsigned exponent = (half >> 10) & 31u, fraction = half & 1023u;
    const unsigned bits = ((exponent == 31 ? 255 : exponent + 112) << 23) | (fraction << 13);
    float value = (float)fraction / 16777216.0f;
    if(exponent != 0)
        memcpy(&value, &bits, sizeof value);
    return (half & 0x8000) != 0 ? -value : value;";

/// Adding one half rounds a tiny number to the unit of a subnormal half float.
const FLOAT_TO_HALF: &str = "\
    const float shifted = (value < 0 ? -value : value) + 0.5f;
    unsigned bits, magnitude, half;
    memcpy(&bits, &value, sizeof bits);
    memcpy(&half, &shifted, sizeof half);
    magnitude = bits & 0x7fffffffu;
    if(magnitude > 0x7f800000u)
        half = 0x7e00;
    else if(magnitude >= 0x47800000u)
        half = 0x7c00;
    else if(magnitude >= 0x38800000u)
        half = (magnitude - 0x38000000u + 0xfff + ((magnitude >> 13) & 1)) >> 13;
    return (unsigned short)(((bits >> 16) & 0x8000) | (half & 0x7fff));";

pub(super) const HSA: &[PresetFunction] = &[
    returns("hsa_init", "HSA_STATUS_ERROR_OUT_OF_RESOURCES"),
    returns("hsa_status_string", "HSA_STATUS_ERROR_INVALID_ARGUMENT"),
];

pub(super) const HSAKMT: &[PresetFunction] = &[
    returns("hsaKmtOpenKFD", "HSAKMT_STATUS_KERNEL_IO_CHANNEL_NOT_OPENED"),
    returns("hsaKmtAcquireSystemProperties", "HSAKMT_STATUS_KERNEL_IO_CHANNEL_NOT_OPENED"),
];

pub(super) const COMGR: &[PresetFunction] = &[stores(
    "amd_comgr_get_version",
    &[
        PresetStore { parameter: 0, value: "AMD_COMGR_INTERFACE_VERSION_MAJOR" },
        PresetStore { parameter: 1, value: "AMD_COMGR_INTERFACE_VERSION_MINOR" },
    ],
)];

pub(super) const AMDSMI: &[PresetFunction] = &[
    returns("amdsmi_init", "AMDSMI_STATUS_DRIVER_NOT_LOADED"),
    PresetFunction {
        stores: ZERO_THROUGH_FIRST,
        ..returns("amdsmi_get_socket_handles", "AMDSMI_STATUS_NOT_INIT")
    },
    PresetFunction {
        stores: ZERO_THROUGH_SECOND,
        ..returns("amdsmi_get_processor_handles", "AMDSMI_STATUS_NOT_INIT")
    },
];

pub(super) const ROCM_SMI: &[PresetFunction] = &[
    returns("rsmi_init", "RSMI_STATUS_INIT_ERROR"),
    // The real one succeeds. A stub fails, and still leaves no count unset.
    stores("rsmi_num_monitor_devices", ZERO_THROUGH_FIRST),
];

pub(super) const HIPTENSOR: &[PresetFunction] = &[
    returns("hiptensorGetHiprtVersion", "-1"),
    returns(
        "hiptensorGetVersion",
        "HIPTENSOR_MAJOR_VERSION * 1000000 + HIPTENSOR_MINOR_VERSION * 1000 + HIPTENSOR_PATCH_VERSION",
    ),
];
