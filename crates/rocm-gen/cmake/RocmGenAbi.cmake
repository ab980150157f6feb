# rocm_gen_abi_check.

function(rocm_gen_abi_check name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "EXTERN_C" "BASELINE;SINCE;ACCEPT;LIBRARY;API;LANGUAGE"
    "HEADER;EXPORT_MACRO;PREFIX;EXCLUDE;INCLUDE_DIRECTORIES;DEFINITIONS;LINK_LIBRARIES;ARGS")
  if(NOT DEFINED arg_SINCE)
    _rocm_gen_require(rocm_gen_abi_check BASELINE)
  elseif(DEFINED arg_BASELINE)
    message(FATAL_ERROR "rocm_gen_abi_check: give either BASELINE or SINCE")
  endif()
  _rocm_gen_absolute("${CMAKE_CURRENT_SOURCE_DIR}" arg_BASELINE arg_ACCEPT)
  if(arg_LIBRARY)
    _rocm_gen_real_target(arg_LIBRARY)
    # A library of rocm_gen_stub_library describes its API.
    foreach(keyword IN ITEMS HEADER API EXPORT_MACRO PREFIX EXCLUDE EXTERN_C LANGUAGE ARGS)
      if(NOT arg_${keyword})
        get_property(arg_${keyword} TARGET ${arg_LIBRARY} PROPERTY ROCM_GEN_${keyword})
      endif()
    endforeach()
  endif()
  _rocm_gen_stub_options(rocm_gen_abi_check)
  _rocm_gen_options(reading EXCLUDE)

  # This target is never built. It is there so that CMake works out a compile command.
  set(source_name ${name}_flags.${extension})
  _rocm_gen_flagged_path(source ${source_name})
  file(GENERATE OUTPUT "${source}" CONTENT "")
  add_library(${name}_flags OBJECT EXCLUDE_FROM_ALL "${source}")
  set_target_properties(${name}_flags PROPERTIES UNITY_BUILD FALSE)
  _rocm_gen_stub_usage(${name}_flags PRIVATE)
  if(arg_LIBRARY)
    # An ABI is what the library's users see, so its private flags do not count.
    target_link_libraries(${name}_flags PRIVATE ${arg_LIBRARY})
  endif()
  _rocm_gen_flags_of(${name}_flags ${arg_LANGUAGE} ${source_name})

  set(comparing ${arg_BASELINE})
  _rocm_gen_options(comparing SINCE ACCEPT)
  add_test(NAME ${name} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMAND "${RocmGen_EXECUTABLE}" stub diff ${comparing} ${reading} ${flags_options})
  if(arg_BASELINE)
    add_custom_target(${name}_update
      COMMAND RocmGen::rocm-gen stub --mode=abi "--output=${arg_BASELINE}" ${reading} ${flags_options}
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" VERBATIM)
  endif()
endfunction()
