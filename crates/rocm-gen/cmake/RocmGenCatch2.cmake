# rocm_gen_catch2, rocm_gen_catch2_check and rocm_gen_catch2_tests.

function(rocm_gen_catch2 name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "ASAN;SPLIT"
    "CONFIGS;PLATFORM;OS;HEADER;PARAM_HEADER;FORMAT;CATEGORIES;FEATURES_FILE" "ARCH;ARGS")
  _rocm_gen_require(rocm_gen_catch2 CONFIGS PLATFORM OS HEADER)
  if(NOT "ARCH" IN_LIST ARGN)
    message(FATAL_ERROR "rocm_gen_catch2: ARCH is required, though it may be empty")
  endif()
  set(root "${CMAKE_CURRENT_BINARY_DIR}/rocm-gen/${name}")
  _rocm_gen_absolute("${CMAKE_CURRENT_SOURCE_DIR}" arg_CONFIGS arg_CATEGORIES arg_FEATURES_FILE)
  _rocm_gen_absolute("${root}/all" arg_HEADER)
  _rocm_gen_absolute("${root}/parameters" arg_PARAM_HEADER)
  _rocm_gen_glob(files "${arg_CONFIGS}" *.yaml unit/*.yaml)

  # The comma keeps an empty list from vanishing as an argument.
  list(JOIN arg_ARCH "," architectures)
  string(APPEND architectures ",")
  set(arguments catch2 "${arg_CONFIGS}" "${arg_PLATFORM}" "${arg_OS}" "${architectures}"
    "${arg_HEADER}" ${arg_PARAM_HEADER} ${arg_ARGS})
  _rocm_gen_options(arguments FORMAT CATEGORIES FEATURES_FILE)
  _rocm_gen_switches(arguments ASAN)

  set(skips "")
  if("${arguments};" MATCHES ";--format[=;]tagged;|;--categories[=;]")
    set(skips "${root}/skips.cmake")
    list(APPEND arguments "--ctest-skips=${skips}")
  endif()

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
    OUTPUTS "${arg_HEADER}" ${arg_PARAM_HEADER} ${group_headers} ${skips}
    COMMENT "Generating the test headers of ${name}"
    ARGS ${arguments})
  _rocm_gen_header_target(${name} ${name}_generate "${arg_HEADER}" ${arg_PARAM_HEADER})
  set_property(TARGET ${name} PROPERTY _rocm_gen_skips "${skips}")
  foreach(group IN LISTS groups)
    _rocm_gen_header_target(${name}_${group} ${name}_generate
      "${root}/groups/${group}/${header_name}" ${arg_PARAM_HEADER})
    set_property(TARGET ${name}_${group} PROPERTY _rocm_gen_skips "${skips}")
  endforeach()
  set(${name}_GROUPS "${groups}" PARENT_SCOPE)
endfunction()

function(rocm_gen_catch2_check name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "STRICT;WARN_MISSING" "CONFIGS;SOURCES;REQUIRE_REASON" "ARGS")
  _rocm_gen_require(rocm_gen_catch2_check CONFIGS)
  _rocm_gen_absolute("${CMAKE_CURRENT_SOURCE_DIR}" arg_CONFIGS arg_SOURCES)
  _rocm_gen_glob(files "${arg_CONFIGS}" *.yaml unit/*.yaml)
  set(arguments catch2 check "${arg_CONFIGS}" ${arg_ARGS})
  _rocm_gen_options(arguments SOURCES REQUIRE_REASON)
  _rocm_gen_switches(arguments STRICT WARN_MISSING)
  _rocm_gen_rule(${name}_run FOLLOW_INCLUDES INPUTS ${files}
    COMMENT "Checking the test configuration of ${name}" ARGS ${arguments})
  add_custom_target(${name} ALL)
  add_dependencies(${name} ${name}_run)
endfunction()

# Other arguments go to catch_discover_tests.
function(rocm_gen_catch2_tests executable)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "CONFIG;TEST_LIST;TEST_PREFIX;TEST_SUFFIX" "")
  if(NOT TARGET "${arg_CONFIG}")
    message(FATAL_ERROR "rocm_gen_catch2_tests: CONFIG must name a target of rocm_gen_catch2")
  endif()
  get_property(skips TARGET ${arg_CONFIG} PROPERTY _rocm_gen_skips)
  if(NOT skips)
    message(FATAL_ERROR "rocm_gen_catch2_tests: ${arg_CONFIG} has the classic format, in which a "
      "skipped case has lost its tags; give rocm_gen_catch2 FORMAT tagged")
  endif()
  if(NOT COMMAND catch_discover_tests)
    list(APPEND CMAKE_MODULE_PATH "${Catch2_DIR}" "${Catch2_SOURCE_DIR}/extras")
    include(Catch OPTIONAL)
  endif()
  if(NOT COMMAND catch_discover_tests OR (Catch2_VERSION AND Catch2_VERSION VERSION_LESS 3.8))
    message(FATAL_ERROR "rocm_gen_catch2_tests: call find_package(Catch2 3.8) first")
  endif()

  if(NOT arg_TEST_LIST)
    set(arg_TEST_LIST ${executable}_TESTS)
  endif()
  set(naming TEST_LIST ${arg_TEST_LIST})
  foreach(keyword IN ITEMS TEST_PREFIX TEST_SUFFIX)
    if(DEFINED arg_${keyword})
      list(APPEND naming ${keyword} "${arg_${keyword}}")
    endif()
  endforeach()
  catch_discover_tests(${executable} ADD_TAGS_AS_LABELS ${naming} ${arg_UNPARSED_ARGUMENTS})
  add_dependencies(${executable} ${arg_CONFIG})

  string(MAKE_C_IDENTIFIER "${executable}_${arg_TEST_PREFIX}${arg_TEST_SUFFIX}" stem)
  set(script "${CMAKE_CURRENT_BINARY_DIR}/rocm-gen/${stem}_skips.cmake")
  file(WRITE "${script}" "if(DEFINED ${arg_TEST_LIST})
  include([==[${skips}]==])
  rocm_gen_disable_tests(${arg_TEST_LIST} [==[${arg_TEST_PREFIX}]==] [==[${arg_TEST_SUFFIX}]==])
endif()
")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${script}")
endfunction()
