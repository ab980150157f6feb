# What the public functions have in common.

# Stops on an argument that the calling function did not parse, or on a missing one among ARGN.
function(_rocm_gen_require caller)
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "${caller}: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  foreach(keyword IN LISTS ARGN)
    if("${arg_${keyword}}" STREQUAL "")
      message(FATAL_ERROR "${caller}: ${keyword} is required")
    endif()
  endforeach()
endfunction()

# Makes the paths in each variable among ARGN absolute.
function(_rocm_gen_absolute base)
  foreach(variable IN LISTS ARGN)
    set(paths "")
    foreach(path IN LISTS ${variable})
      if(NOT path MATCHES "^\\$<")
        get_filename_component(path "${path}" ABSOLUTE BASE_DIR "${base}")
      endif()
      list(APPEND paths "${path}")
    endforeach()
    set(${variable} "${paths}" PARENT_SCOPE)
  endforeach()
endfunction()

# Replaces an alias in `variable` with the target that it stands for.
function(_rocm_gen_real_target variable)
  get_property(aliased TARGET ${${variable}} PROPERTY ALIASED_TARGET)
  if(aliased)
    set(${variable} ${aliased} PARENT_SCOPE)
  endif()
endfunction()

# For each keyword among ARGN, appends `--keyword=value` to the list `out` for each of its values.
function(_rocm_gen_options out)
  foreach(keyword IN LISTS ARGN)
    string(TOLOWER "${keyword}" option)
    string(REPLACE "_" "-" option "${option}")
    foreach(value IN LISTS arg_${keyword})
      list(APPEND ${out} "--${option}=${value}")
    endforeach()
  endforeach()
  set(${out} "${${out}}" PARENT_SCOPE)
endfunction()

# The same for keywords that take no value.
function(_rocm_gen_switches out)
  foreach(keyword IN LISTS ARGN)
    if(arg_${keyword})
      string(TOLOWER "--${keyword}" option)
      string(REPLACE "_" "-" option "${option}")
      list(APPEND ${out} "${option}")
    endif()
  endforeach()
  set(${out} "${${out}}" PARENT_SCOPE)
endfunction()

# Lists the files in `folder` that match a pattern among ARGN, and reconfigures when that changes.
function(_rocm_gen_glob out folder)
  string(REGEX REPLACE "([][*?])" "[\\1]" literal "${folder}")
  list(TRANSFORM ARGN PREPEND "${literal}/" OUTPUT_VARIABLE patterns)
  file(GLOB files LIST_DIRECTORIES FALSE CONFIGURE_DEPENDS ${patterns})
  list(FILTER files EXCLUDE REGEX "/\\.[^/]*$")
  set(${out} "${files}" PARENT_SCOPE)
endfunction()

# Adds the target `name`, which runs rocm-gen with ARGS when INPUTS or ARGS change.
#
# The rule's own output is a stamp, so an output that stays the same recompiles nothing, and Make
# still sees the rule as done. FOLLOW_INCLUDES also watches the files that the run reports.
function(_rocm_gen_rule name)
  cmake_parse_arguments(PARSE_ARGV 1 rule "FOLLOW_INCLUDES" "COMMENT" "INPUTS;OUTPUTS;ARGS")
  set(base "${CMAKE_CURRENT_BINARY_DIR}/rocm-gen/${name}")
  # Without this list, an input that is removed, or added with an old date, would go unnoticed.
  set(list_file "${base}-$<CONFIG>.inputs")
  file(GENERATE OUTPUT "${list_file}" CONTENT "${rule_INPUTS}\n${rule_ARGS}\n")

  # Where each configuration has its own output, Ninja may make it from another one's build file.
  if(rule_OUTPUTS MATCHES "\\$<CONFIG>")
    string(APPEND base "-$<CONFIG>")
  endif()

  set(first_with_depfiles 3.21)
  if(CMAKE_CROSS_CONFIGS AND base MATCHES "\\$<CONFIG>")
    # Earlier releases read freed memory for the depfile of such a rule, and now and then crash.
    set(first_with_depfiles 3.28)
  endif()

  set(tracking "")
  if(rule_FOLLOW_INCLUDES AND CMAKE_VERSION VERSION_GREATER_EQUAL ${first_with_depfiles})
    list(APPEND rule_ARGS "--depfile=${base}.d" --depfile-format=ninja)
    if(CMAKE_GENERATOR MATCHES "Makefiles" AND CMAKE_VERSION VERSION_LESS 4.0)
      # These versions only ever add to what they have gathered from depfiles, so a removed
      # header would rerun the rule on every build.
      set(tracking COMMAND "${CMAKE_COMMAND}" -E rm -f
        "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}.dir/compiler_depend.internal")
    endif()
    list(APPEND tracking DEPFILE "${base}.d")
  elseif(rule_FOLLOW_INCLUDES)
    # Depfiles are not usable yet; the headers in and below the header's folder stand in.
    list(GET rule_INPUTS 0 header)
    get_filename_component(folder "${header}" DIRECTORY)
    _rocm_gen_glob(neighbours "${folder}" *.h *.hpp */*.h */*.hpp)
    list(APPEND rule_INPUTS ${neighbours})
  endif()

  list(APPEND rule_ARGS --quiet "--stamp=${base}.stamp")
  if(base MATCHES "\\$<CONFIG>")
    string(REPLACE "$<CONFIG>" "$<OUTPUT_CONFIG:$<CONFIG>>" rule_ARGS "${rule_ARGS}")
  endif()
  add_custom_command(
    OUTPUT "${base}.stamp"
    BYPRODUCTS ${rule_OUTPUTS}
    COMMAND RocmGen::rocm-gen ${rule_ARGS}
    ${tracking}
    DEPENDS RocmGen::rocm-gen ${rule_INPUTS} "${list_file}"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "${rule_COMMENT}"
    COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(${name} DEPENDS "${base}.stamp")
endfunction()

# Adds an INTERFACE library that waits for the target `rule`, and carries the folders of ARGN.
function(_rocm_gen_header_target name rule)
  add_library(${name} INTERFACE)
  add_dependencies(${name} ${rule})
  foreach(header IN LISTS ARGN)
    get_filename_component(folder "${header}" DIRECTORY)
    target_include_directories(${name} INTERFACE "$<BUILD_INTERFACE:${folder}>")
  endforeach()
endfunction()
