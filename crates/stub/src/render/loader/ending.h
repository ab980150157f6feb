ROCM_GEN_BIND_VERSIONS

#ifdef __cplusplus
}
#endif
