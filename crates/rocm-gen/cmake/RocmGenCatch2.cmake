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

# It takes the keywords of catch_discover_tests. The tests are always listed when `ctest` starts,
# since the machine that builds them may be unable to run them.
function(rocm_gen_catch2_tests executable)
  set(values TEST_PREFIX TEST_SUFFIX TEST_LIST REPORTER OUTPUT_DIR OUTPUT_PREFIX OUTPUT_SUFFIX)
  set(lists TEST_SPEC EXTRA_ARGS PROPERTIES DL_PATHS)
  cmake_parse_arguments(PARSE_ARGV 1 arg "OPTIONAL;SKIP_IS_FAILURE;ADD_TAGS_AS_LABELS"
    "CONFIG;INSTALL;COMPONENT;WORKING_DIRECTORY;DISCOVERY_MODE;${values}" "${lists}")
  _rocm_gen_require(rocm_gen_catch2_tests CONFIG)
  if(NOT TARGET "${arg_CONFIG}")
    message(FATAL_ERROR "rocm_gen_catch2_tests: CONFIG must name a target of rocm_gen_catch2")
  endif()
  get_property(skips TARGET ${arg_CONFIG} PROPERTY _rocm_gen_skips)
  if(NOT skips)
    message(FATAL_ERROR "rocm_gen_catch2_tests: ${arg_CONFIG} has the classic format, in which a "
      "skipped case has lost its tags; give rocm_gen_catch2 FORMAT tagged")
  endif()
  if(arg_DL_PATHS AND CMAKE_VERSION VERSION_LESS 3.22)
    message(FATAL_ERROR "rocm_gen_catch2_tests: DL_PATHS needs CMake 3.22")
  endif()
  add_dependencies(${executable} ${arg_CONFIG})

  if(NOT arg_TEST_LIST)
    set(arg_TEST_LIST ${executable}_TESTS)
  endif()
  set(options "")
  if(arg_SKIP_IS_FAILURE)
    set(options "\n  SKIP_IS_FAILURE")
  endif()
  foreach(keyword IN LISTS values lists)
    if(DEFINED arg_${keyword})
      string(APPEND options "\n  ${keyword}")
      foreach(value IN LISTS arg_${keyword})
        string(APPEND options " [==[${value}]==]")
      endforeach()
    endif()
  endforeach()
  # One executable may be registered twice, with other options.
  get_property(count TARGET ${executable} PROPERTY _rocm_gen_registrations)
  math(EXPR count "0${count} + 1")
  set_property(TARGET ${executable} PROPERTY _rocm_gen_registrations ${count})
  set(name "${executable}.${count}")
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/rocm-gen/${name}")

  _rocm_gen_register_tests()
  if(DEFINED arg_INSTALL)
    _rocm_gen_install_tests()
  endif()
endfunction()

# For `ctest` in the build folder. This and the next use the variables of rocm_gen_catch2_tests.
function(_rocm_gen_register_tests)
  if(NOT arg_WORKING_DIRECTORY)
    set(arg_WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  endif()
  _rocm_gen_absolute("${CMAKE_CURRENT_BINARY_DIR}" arg_WORKING_DIRECTORY)
  get_property(emulator TARGET ${executable} PROPERTY CROSSCOMPILING_EMULATOR)
  if(emulator)
    list(JOIN emulator "]==] [==[" emulator)
    string(APPEND options "\n  EMULATOR [==[${emulator}]==]")
  endif()
  file(GENERATE OUTPUT "${stem}-$<LOWER_CASE:$<CONFIG>>.cmake" CONTENT
"if(NOT EXISTS [==[${skips}]==])
  add_test(${executable}_NOT_BUILT ${executable}_NOT_BUILT)
  return()
endif()
include([==[${skips}]==])
rocm_gen_add_tests([==[$<TARGET_FILE:${executable}>]==]
  WORKING_DIRECTORY [==[${arg_WORKING_DIRECTORY}]==]${options})
")
  get_property(has_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  set(configuration "$<CONFIG>")
  if(has_configurations)
    set(configuration "\${CTEST_CONFIGURATION_TYPE}")
  endif()
  file(GENERATE OUTPUT "${stem}.cmake" CONTENT
"string(TOLOWER \"${configuration}\" rocm_gen_configuration)
if(NOT EXISTS \"\${CMAKE_CURRENT_LIST_DIR}/${name}-\${rocm_gen_configuration}.cmake\")
  message(FATAL_ERROR \"Name the configuration of ${executable} with `ctest -C`.\")
endif()
include(\"\${CMAKE_CURRENT_LIST_DIR}/${name}-\${rocm_gen_configuration}.cmake\")
")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${stem}.cmake")
endfunction()

# The folder gets the executable, and no path that would tie it to a place.
function(_rocm_gen_install_tests)
  set(component "")
  if(arg_COMPONENT)
    set(component COMPONENT "${arg_COMPONENT}")
  endif()
  file(GENERATE OUTPUT "${stem}-$<CONFIG>-installed.cmake" CONTENT
"include(\"\${CMAKE_CURRENT_LIST_DIR}/${name}.skips.cmake\")
rocm_gen_add_tests(\"\${rocm_gen_folder}/$<TARGET_FILE_NAME:${executable}>\"${options})
")
  # All the executables of a folder install the same text here.
  file(GENERATE OUTPUT "${stem}-folder.cmake" CONTENT [==[
# Generated by rocm-gen. It adds the tests of each program that is installed here.
get_filename_component(rocm_gen_folder "${CMAKE_CURRENT_LIST_FILE}" REALPATH)
get_filename_component(rocm_gen_folder "${rocm_gen_folder}" DIRECTORY)
string(REGEX REPLACE "([][*?])" "[\\1]" rocm_gen_pattern "${rocm_gen_folder}")
file(GLOB rocm_gen_scripts RELATIVE "${rocm_gen_folder}" "${rocm_gen_pattern}/rocm-gen/*.tests.cmake")
if(NOT rocm_gen_scripts)
  message(FATAL_ERROR "${rocm_gen_folder}/rocm-gen is missing, and so are the tests.")
endif()
foreach(rocm_gen_script ${rocm_gen_scripts})
  include("${rocm_gen_folder}/${rocm_gen_script}")
endforeach()
]==])
  set(optional "")
  if(arg_OPTIONAL)
    set(optional OPTIONAL)
  endif()
  # These versions warn unless they are told what builds a generated file.
  set(built_by "")
  if(CMAKE_VERSION VERSION_GREATER_EQUAL 4.5)
    set(built_by BUILD_DEPENDS ${executable})
  endif()
  install(TARGETS ${executable} RUNTIME DESTINATION "${arg_INSTALL}" ${component} ${optional})
  install(FILES "${stem}-folder.cmake" DESTINATION "${arg_INSTALL}" RENAME CTestTestfile.cmake ${component})
  install(FILES "${skips}" DESTINATION "${arg_INSTALL}/rocm-gen" RENAME ${name}.skips.cmake
    ${component} ${built_by})
  install(FILES "${stem}-$<CONFIG>-installed.cmake" DESTINATION "${arg_INSTALL}/rocm-gen"
    RENAME ${name}.tests.cmake ${component})
endfunction()
