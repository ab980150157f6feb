# How rocm-gen learns the compiler and the flags of a target, whenever the project adds to them.

# Sets `flags_options` to the options that have a header read as `target` compiles `source_name`,
# and `flags_file` to the file that those name.
function(_rocm_gen_flags_of target language source_name)
  if(CMAKE_VERSION VERSION_LESS 3.21 OR NOT CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    _rocm_gen_rebuild_flags(${target} ${language})
  else()
    # Only the command itself has everything: no property tells, say, which folders get -isystem.
    set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS TRUE)
    set(flags_file "${CMAKE_BINARY_DIR}/compile_commands.json")
    # Other targets and configurations may compile the same source, so each command gets a mark.
    _rocm_gen_set_source_properties("${source_name}"
      COMPILE_DEFINITIONS "ROCM_GEN_TARGET=$<TARGET_PROPERTY:NAME>.$<CONFIG>.")
    set(flags_options "--compile-commands=${flags_file}"
      "--compiled-as=ROCM_GEN_TARGET=${target}.$<CONFIG>." "--compiled-as=/${source_name}")
  endif()
  set(flags_file "${flags_file}" PARENT_SCOPE)
  set(flags_options "${flags_options}" PARENT_SCOPE)
endfunction()

# Sets `out` to the path of a file that depends on the flags. One run of Ninja may build several
# configurations, so there each has its own.
function(_rocm_gen_flagged_path out file_name)
  if(CMAKE_GENERATOR STREQUAL "Ninja Multi-Config" AND CMAKE_VERSION VERSION_GREATER_EQUAL 3.21)
    set(file_name "$<CONFIG>/${file_name}")
  endif()
  set(${out} "${CMAKE_CURRENT_BINARY_DIR}/rocm-gen/${file_name}" PARENT_SCOPE)
endfunction()

# Gives the properties among ARGN to that file, in each configuration.
function(_rocm_gen_set_source_properties file_name)
  _rocm_gen_flagged_path(path "${file_name}")
  foreach(config IN LISTS CMAKE_CONFIGURATION_TYPES ITEMS "")
    string(REPLACE "$<CONFIG>" "${config}" file "${path}")
    set_source_files_properties("${file}" PROPERTIES ${ARGN})
  endforeach()
endfunction()

# Sets `exports_macro` to what CMake defines while it builds `target`, as a generator expression.
macro(_rocm_gen_exports_macro target)
  string(MAKE_C_IDENTIFIER "${target}_EXPORTS" exports_macro)
  set(own_macro "$<TARGET_PROPERTY:${target},DEFINE_SYMBOL>")
  set(is_shared "$<STREQUAL:$<TARGET_PROPERTY:${target},TYPE>,SHARED_LIBRARY>")
  set(exports_macro "$<${is_shared}:$<IF:$<BOOL:${own_macro}>,${own_macro},${exports_macro}>>")
endmacro()

# Where CMake writes no compile commands, this puts the flags together from the target's properties.
macro(_rocm_gen_rebuild_flags target language)
  set(flags_file "${CMAKE_CURRENT_BINARY_DIR}/rocm-gen/${target}-$<CONFIG>.flags")
  # Where the compiler is given as `ccache g++`, CMake keeps the second word apart.
  set(flags_options "--flags-file=${flags_file}"
    "--compiler=\"${CMAKE_${language}_COMPILER}\" ${CMAKE_${language}_COMPILER_ARG1}")

  set(pluses "++")
  set(text "-xc++\n")
  if("${language}" STREQUAL "C")
    set(pluses "")
    set(text "-xc\n")
  elseif("${language}" STREQUAL "HIP")
    set(text "-xhip\n")
  endif()
  if(CMAKE_${language}_COMPILER_TARGET AND CMAKE_${language}_COMPILER_ID MATCHES "Clang")
    string(APPEND text "--target=${CMAKE_${language}_COMPILER_TARGET}\n")
  endif()
  if(CMAKE_SYSROOT)
    string(APPEND text "--sysroot=${CMAKE_SYSROOT}\n")
  endif()
  string(APPEND text "SHELL:${CMAKE_${language}_FLAGS}\n")
  foreach(config IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
    string(TOUPPER "${config}" upper)
    string(APPEND text "$<$<CONFIG:${config}>:SHELL:${CMAKE_${language}_FLAGS_${upper}}\n>")
  endforeach()

  set(standard "$<TARGET_PROPERTY:${target},${language}_STANDARD>")
  set(extensions "$<TARGET_PROPERTY:${target},${language}_EXTENSIONS>")
  set(is_gnu "$<OR:$<STREQUAL:${extensions},>,$<BOOL:${extensions}>>")
  string(APPEND text "$<$<BOOL:${standard}>:-std=$<IF:${is_gnu},gnu,c>${pluses}${standard}\n>")

  _rocm_gen_exports_macro(${target})
  string(APPEND text "$<$<BOOL:${exports_macro}>:-D${exports_macro}\n>")
  foreach(pair IN ITEMS "INCLUDE_DIRECTORIES;-I" "COMPILE_DEFINITIONS;-D" "COMPILE_OPTIONS;")
    list(GET pair 0 property)
    list(GET pair 1 flag)
    set(values "$<TARGET_PROPERTY:${target},${property}>")
    string(APPEND text "$<$<BOOL:${values}>:${flag}$<JOIN:${values},\n${flag}>\n>")
  endforeach()
  if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.16)
    set(files "$<FILTER:$<TARGET_PROPERTY:${target},PRECOMPILE_HEADERS>,INCLUDE,^(/|.:)>")
    string(APPEND text "$<$<BOOL:${files}>:-include\n$<JOIN:${files},\n-include\n>\n>")
  endif()
  # A target's version script and its source share the file, which may be generated only once.
  get_property(is_generated TARGET ${target} PROPERTY ROCM_GEN_HAS_FLAGS_FILE)
  if(NOT is_generated)
    set_property(TARGET ${target} PROPERTY ROCM_GEN_HAS_FLAGS_FILE TRUE)
    file(GENERATE OUTPUT "${flags_file}" CONTENT "${text}" CONDITION "$<COMPILE_LANGUAGE:${language}>")
  endif()
endmacro()
