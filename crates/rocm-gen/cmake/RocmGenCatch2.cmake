# rocm_gen_catch2.

function(rocm_gen_catch2 name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "ASAN;SPLIT"
    "CONFIGS;PLATFORM;OS;HEADER;PARAM_HEADER;FORMAT;CATEGORIES;FEATURES_FILE" "ARCH;ARGS")
  _rocm_gen_require(rocm_gen_catch2 CONFIGS PLATFORM OS ARCH HEADER)
  set(root "${CMAKE_CURRENT_BINARY_DIR}/rocm-gen/${name}")
  _rocm_gen_absolute("${CMAKE_CURRENT_SOURCE_DIR}" arg_CONFIGS arg_CATEGORIES arg_FEATURES_FILE)
  _rocm_gen_absolute("${root}/all" arg_HEADER)
  _rocm_gen_absolute("${root}/parameters" arg_PARAM_HEADER)
  _rocm_gen_glob(files "${arg_CONFIGS}" *.yaml unit/*.yaml)

  list(JOIN arg_ARCH "," architectures)
  set(arguments catch2 "${arg_CONFIGS}" "${arg_PLATFORM}" "${arg_OS}" "${architectures}"
    "${arg_HEADER}" ${arg_PARAM_HEADER} ${arg_ARGS})
  _rocm_gen_options(arguments FORMAT CATEGORIES FEATURES_FILE)
  _rocm_gen_switches(arguments ASAN)

  set(groups "")
  set(group_headers "")
  if(arg_SPLIT)
    list(APPEND arguments "--split=${root}/groups")
    get_filename_component(header_name "${arg_HEADER}" NAME)
    set(group_files ${files})
    list(REMOVE_ITEM group_files "${arg_CONFIGS}/definitions.yaml"
      "${arg_CONFIGS}/test_categories.yaml" ${arg_CATEGORIES} ${arg_FEATURES_FILE})
    foreach(file IN LISTS group_files)
      get_filename_component(group "${file}" NAME_WLE)
      list(APPEND groups "${group}")
      list(APPEND group_headers "${root}/groups/${group}/${header_name}")
    endforeach()
  endif()

  _rocm_gen_rule(${name}_generate
    INPUTS ${files} ${arg_CATEGORIES} ${arg_FEATURES_FILE}
    OUTPUTS "${arg_HEADER}" ${arg_PARAM_HEADER} ${group_headers}
    COMMENT "Generating the test headers of ${name}"
    ARGS ${arguments})
  _rocm_gen_header_target(${name} ${name}_generate "${arg_HEADER}" ${arg_PARAM_HEADER})
  foreach(group IN LISTS groups)
    _rocm_gen_header_target(${name}_${group} ${name}_generate
      "${root}/groups/${group}/${header_name}" ${arg_PARAM_HEADER})
  endforeach()
  set(${name}_GROUPS "${groups}" PARENT_SCOPE)
endfunction()
