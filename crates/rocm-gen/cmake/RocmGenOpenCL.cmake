# rocm_gen_opencl.

function(rocm_gen_opencl name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADERS;OUTPUT;PREFIX" "ARGS")
  if(NOT arg_HEADERS)
    find_path(RocmGen_OPENCL_INCLUDE_DIR CL/cl.h
      HINTS ENV ROCM_PATH PATHS /opt/rocm /opt/rocm/opencl PATH_SUFFIXES include)
    if(RocmGen_OPENCL_INCLUDE_DIR)
      set(arg_HEADERS "${RocmGen_OPENCL_INCLUDE_DIR}/CL")
    endif()
  endif()
  _rocm_gen_require(rocm_gen_opencl HEADERS)
  if(NOT arg_OUTPUT)
    set(arg_OUTPUT clext.h)
  endif()
  _rocm_gen_absolute("${CMAKE_CURRENT_SOURCE_DIR}" arg_HEADERS)
  _rocm_gen_absolute("${CMAKE_CURRENT_BINARY_DIR}/rocm-gen/${name}" arg_OUTPUT)
  if(IS_DIRECTORY "${arg_HEADERS}/CL" AND NOT EXISTS "${arg_HEADERS}/cl.h")
    string(APPEND arg_HEADERS "/CL")
  endif()
  _rocm_gen_glob(files "${arg_HEADERS}" *.h)
  list(REMOVE_ITEM files "${arg_OUTPUT}")

  set(arguments opencl "${arg_HEADERS}" ${arg_ARGS})
  _rocm_gen_options(arguments OUTPUT PREFIX)
  _rocm_gen_rule(${name}_generate INPUTS ${files} OUTPUTS "${arg_OUTPUT}"
    COMMENT "Generating the OpenCL error strings of ${name}" ARGS ${arguments})
  _rocm_gen_header_target(${name} ${name}_generate "${arg_OUTPUT}")
endfunction()
