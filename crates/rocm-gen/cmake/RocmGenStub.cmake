# rocm_gen_stub_library and rocm_gen_stub_coverage.

include(GenerateExportHeader)

# The keywords that describe an API, which both functions take.
macro(_rocm_gen_stub_keywords)
  set(switches ALL ANNOUNCE EXTERN_C)
  set(singles HEADER API STATUS_TYPE RETURN_VALUE INCLUDE EXPORT_HEADER)
  set(lists SOURCES EXPORT_MACRO PREFIX EXCLUDE RETURNS
    INCLUDE_DIRECTORIES DEFINITIONS LINK_LIBRARIES ARGS)
endmacro()

# Sets `reading` to the options that select the API, and `defining` to those that fill it in.
macro(_rocm_gen_stub_options)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  if(NOT "CXX" IN_LIST languages)
    message(FATAL_ERROR "A stub is C++: add CXX to the project's LANGUAGES")
  endif()
  _rocm_gen_absolute("${CMAKE_CURRENT_SOURCE_DIR}" arg_HEADER arg_SOURCES arg_INCLUDE_DIRECTORIES)
  set(reading ${arg_ARGS})
  _rocm_gen_options(reading HEADER API EXPORT_MACRO PREFIX STATUS_TYPE RETURN_VALUE INCLUDE)
  _rocm_gen_switches(reading EXTERN_C)
  set(defining "")
  _rocm_gen_options(defining EXCLUDE RETURNS)
  _rocm_gen_switches(defining ALL ANNOUNCE)
endmacro()

# Sets `flags_file` to a file with the flags that `target` is compiled with, whenever they are added.
function(_rocm_gen_stub_flags target)
  set(flags_file "${CMAKE_CURRENT_BINARY_DIR}/rocm-gen/${target}-$<CONFIG>.flags")
  string(REGEX REPLACE "[ \t]+" "\n" text "${CMAKE_CXX_FLAGS}\n")
  foreach(pair IN ITEMS "INCLUDE_DIRECTORIES;-I" "COMPILE_DEFINITIONS;-D" "COMPILE_OPTIONS;")
    list(GET pair 0 property)
    list(GET pair 1 flag)
    set(values "$<TARGET_PROPERTY:${target},${property}>")
    string(APPEND text "$<$<BOOL:${values}>:${flag}$<JOIN:${values},\n${flag}>\n>")
  endforeach()
  file(GENERATE OUTPUT "${flags_file}" CONTENT "${text}" CONDITION "$<COMPILE_LANGUAGE:CXX>")
  set(flags_file "${flags_file}" PARENT_SCOPE)
endfunction()

# Sets `out` to the file that `rocm-gen stub ARGN` writes before `target` is built.
# One rule serves equal requests.
function(_rocm_gen_stub_output out target file_name)
  string(SHA1 key "${ARGN}|${arg_INCLUDE_DIRECTORIES}|${arg_DEFINITIONS}|${arg_LINK_LIBRARIES}")
  get_property(known GLOBAL PROPERTY "_rocm_gen_stub_${key}")
  if(NOT known)
    string(MAKE_C_IDENTIFIER "${file_name}" rule)
    set(file "${CMAKE_CURRENT_BINARY_DIR}/rocm-gen/${file_name}")
    set(known "${rule}" "${file}")
    set_property(GLOBAL PROPERTY "_rocm_gen_stub_${key}" "${known}")
    _rocm_gen_rule(${rule} FOLLOW_INCLUDES
      INPUTS "${arg_HEADER}" "${flags_file}" OUTPUTS "${file}" COMMENT "Generating ${file_name}"
      ARGS stub ${ARGN} "--flags-file=${flags_file}" "--output=${file}")
  endif()
  list(GET known 0 rule)
  list(GET known 1 file)
  set_source_files_properties("${file}" PROPERTIES GENERATED TRUE)
  add_dependencies(${target} ${rule})
  set(${out} "${file}" PARENT_SCOPE)
endfunction()

# Lets `target` compile the header. `scope` says whether its users get the same.
function(_rocm_gen_stub_usage target scope)
  # The generated source includes the header by its folder and name, or by its name alone.
  get_filename_component(own_folder "${arg_HEADER}" DIRECTORY)
  get_filename_component(parent "${own_folder}" DIRECTORY)
  foreach(folder IN LISTS arg_INCLUDE_DIRECTORIES parent)
    target_include_directories(${target} ${scope} "$<BUILD_INTERFACE:${folder}>")
  endforeach()
  target_include_directories(${target} PRIVATE "${own_folder}")
  target_compile_definitions(${target} ${scope} ${arg_DEFINITIONS})
  target_link_libraries(${target} ${scope} ${arg_LINK_LIBRARIES})
  target_compile_features(${target} PRIVATE cxx_std_11)
endfunction()

# Splits an absolute EXPORT_HEADER into `export_root` and the name by which it is included, which
# starts with the folder of the API's header if it can. A relative one goes below `default_root`.
macro(_rocm_gen_export_name default_root)
  set(export_root "${default_root}")
  set(export_name "${arg_EXPORT_HEADER}")
  if(IS_ABSOLUTE "${export_name}")
    get_filename_component(own_folder "${arg_HEADER}" DIRECTORY)
    get_filename_component(own_folder "${own_folder}" NAME)
    string(FIND "${export_name}" "/${own_folder}/" cut REVERSE)
    if(cut LESS 1)
      string(FIND "${export_name}" "/" cut REVERSE)
    endif()
    string(SUBSTRING "${export_name}" 0 ${cut} export_root)
    file(RELATIVE_PATH export_name "${export_root}" "${export_name}")
  endif()
endmacro()

# Lets `target` find the export header, also by a name relative to the API's header.
function(_rocm_gen_export_usage target scope root name)
  string(REGEX MATCH "^[^/]+/" top "${name}")
  target_include_directories(${target} BEFORE ${scope}
    "$<BUILD_INTERFACE:${root}>" "$<BUILD_INTERFACE:${root}/${top}>")
endfunction()

# Sets `export_macro` to the API's export macro, and `export_base` to what its relatives start with.
macro(_rocm_gen_export_macros)
  if(arg_EXPORT_MACRO)
    list(GET arg_EXPORT_MACRO 0 export_macro)
  else()
    get_filename_component(export_macro "${arg_HEADER}" NAME_WE)
    string(MAKE_C_IDENTIFIER "${export_macro}_EXPORT" export_macro)
    string(TOUPPER "${export_macro}" export_macro)
  endif()
  string(REGEX REPLACE "_(EXPORT|API)$" "" export_base "${export_macro}")
endmacro()

function(rocm_gen_stub_library name)
  _rocm_gen_stub_keywords()
  cmake_parse_arguments(PARSE_ARGV 1 arg "${switches};STATIC;INSTALL"
    "${singles};VERSION;SOVERSION;ALIAS;OUTPUT_NAME;VERSIONS_FROM;EXPORT" "${lists};LOADER")
  _rocm_gen_require(rocm_gen_stub_library HEADER)
  _rocm_gen_stub_options()

  if(arg_STATIC)
    add_library(${name} STATIC ${arg_SOURCES})
  else()
    add_library(${name} SHARED ${arg_SOURCES})
  endif()
  if(arg_LOADER)
    list(TRANSFORM arg_LOADER PREPEND "--library=")
    list(APPEND defining --mode=loader ${arg_LOADER})
    target_link_libraries(${name} PRIVATE ${CMAKE_DL_LIBS})
  else()
    list(APPEND defining --mode=stub)
  endif()
  _rocm_gen_stub_flags(${name})
  _rocm_gen_stub_output(source ${name} ${name}_stub.cpp ${reading} ${defining})
  target_sources(${name} PRIVATE "${source}")
  _rocm_gen_stub_usage(${name} PUBLIC)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  foreach(property IN ITEMS VERSION SOVERSION OUTPUT_NAME)
    if(DEFINED arg_${property})
      set_target_properties(${name} PROPERTIES ${property} "${arg_${property}}")
    endif()
  endforeach()
  if(NOT DEFINED arg_ALIAS)
    set(arg_ALIAS ${name}::${name})
  endif()
  add_library(${arg_ALIAS} ALIAS ${name})
  # rocm_gen_stub_coverage(... LIBRARY name) takes the description from here.
  foreach(keyword IN LISTS switches singles lists)
    set_target_properties(${name} PROPERTIES ROCM_GEN_${keyword} "${arg_${keyword}}")
  endforeach()
  set_target_properties(${name} PROPERTIES ROCM_GEN_DEFINING "${defining}")

  if(arg_EXPORT_HEADER)
    _rocm_gen_export_name("${CMAKE_CURRENT_BINARY_DIR}/rocm-gen/${name}_include")
    _rocm_gen_export_macros()
    generate_export_header(${name} BASE_NAME ${export_base} EXPORT_MACRO_NAME ${export_macro}
      EXPORT_FILE_NAME "${export_root}/${export_name}")
    _rocm_gen_export_usage(${name} PUBLIC "${export_root}" "${export_name}")
  endif()

  if(arg_VERSIONS_FROM)
    _rocm_gen_absolute("${CMAKE_CURRENT_SOURCE_DIR}" arg_VERSIONS_FROM)
    _rocm_gen_stub_output(script ${name} ${name}.map
      ${reading} --mode=version-script "--library=${arg_VERSIONS_FROM}")
    target_link_options(${name} PRIVATE "LINKER:--version-script=${script}")
    set_property(TARGET ${name} APPEND PROPERTY LINK_DEPENDS "${script}")
  endif()

  target_include_directories(${name} INTERFACE "$<INSTALL_INTERFACE:include>")
  if(arg_INSTALL OR arg_EXPORT)
    set(export "")
    if(arg_EXPORT)
      set(export EXPORT ${arg_EXPORT})
    endif()
    install(TARGETS ${name} ${export})
    if(arg_EXPORT_HEADER)
      get_filename_component(subfolder "include/${export_name}" DIRECTORY)
      install(FILES "${export_root}/${export_name}" DESTINATION "${subfolder}")
    endif()
  endif()
endfunction()

function(rocm_gen_stub_coverage name)
  _rocm_gen_stub_keywords()
  cmake_parse_arguments(PARSE_ARGV 1 arg "${switches}" "${singles};LIBRARY;TARGET" "${lists}")
  if(arg_LIBRARY)
    get_property(aliased TARGET ${arg_LIBRARY} PROPERTY ALIASED_TARGET)
    if(aliased)
      set(arg_LIBRARY ${aliased})
    endif()
    foreach(keyword IN LISTS switches singles lists)
      get_property(arg_${keyword} TARGET ${arg_LIBRARY} PROPERTY ROCM_GEN_${keyword})
    endforeach()
  endif()
  _rocm_gen_require(rocm_gen_stub_coverage HEADER)
  _rocm_gen_stub_options()

  # It compiles the stub's sources itself, so it needs no stub library and can go before any target.
  add_executable(${name} ${arg_SOURCES})
  _rocm_gen_stub_usage(${name} PRIVATE)
  target_link_libraries(${name} PRIVATE ${CMAKE_DL_LIBS})
  if(arg_LIBRARY)
    get_property(defining TARGET ${arg_LIBRARY} PROPERTY ROCM_GEN_DEFINING)
    _rocm_gen_follow_library(${name} ${arg_LIBRARY})
  else()
    list(APPEND defining --mode=stub)
    if(arg_EXPORT_HEADER)
      _rocm_gen_empty_export_header(${name})
    endif()
  endif()
  _rocm_gen_stub_flags(${name})
  _rocm_gen_stub_output(stub ${name} ${name}_stub.cpp ${reading} ${defining})
  _rocm_gen_stub_output(check ${name} ${name}_main.cpp ${reading} --mode=coverage)
  target_sources(${name} PRIVATE "${stub}" "${check}")

  foreach(guarded IN LISTS arg_LIBRARY arg_TARGET)
    add_dependencies(${guarded} ${name})
    set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL TRUE)
  endforeach()
endfunction()

# Compiles `target` as `library` is compiled, with whatever the project adds to that later.
function(_rocm_gen_follow_library target library)
  foreach(property IN ITEMS INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS)
    set_property(TARGET ${target} APPEND PROPERTY ${property} "$<TARGET_PROPERTY:${library},${property}>")
  endforeach()
  string(MAKE_C_IDENTIFIER "${library}_EXPORTS" building)
  target_compile_definitions(${target} PRIVATE ${building})
  # A source with a relative path means the same only in the library's own folder.
  get_property(folder TARGET ${library} PROPERTY SOURCE_DIR)
  if(folder STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    target_sources(${target} PRIVATE "$<TARGET_PROPERTY:${library},SOURCES>")
  endif()
endfunction()

# A program exports nothing, so it gets an export header of its own, with empty macros.
function(_rocm_gen_empty_export_header target)
  set(root "${CMAKE_CURRENT_BINARY_DIR}/rocm-gen/${target}_include")
  _rocm_gen_export_name("${root}")
  _rocm_gen_export_macros()
  file(GENERATE OUTPUT "${root}/${export_name}" CONTENT "#pragma once
#define ${export_macro}
#define ${export_base}_NO_EXPORT
#define ${export_base}_DEPRECATED
#define ${export_base}_DEPRECATED_EXPORT ${export_macro}
#define ${export_base}_DEPRECATED_NO_EXPORT
")
  _rocm_gen_export_usage(${target} PRIVATE "${root}" "${export_name}")
endfunction()
