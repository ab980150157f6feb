# rocm_gen_stub_library and rocm_gen_stub_coverage.

include(GenerateExportHeader)

# The keywords that describe an API, which these functions share.
macro(_rocm_gen_stub_keywords)
  set(switches ALL ANNOUNCE EXTERN_C)
  set(singles API STATUS_TYPE RETURN_VALUE EXPORT_HEADER LANGUAGE)
  set(lists HEADER INCLUDE SOURCES EXPORT_MACRO PREFIX EXCLUDE RETURNS
    INCLUDE_DIRECTORIES DEFINITIONS LINK_LIBRARIES ARGS)
endmacro()

# Sets `reading` to the options that select the API, `defining` to those that fill it in, and
# `extension` to that of the generated sources.
macro(_rocm_gen_stub_options caller)
  if(NOT arg_API)
    _rocm_gen_require(${caller} HEADER)
  endif()
  _rocm_gen_require(${caller})
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  if(NOT arg_LANGUAGE AND "CXX" IN_LIST languages)
    set(arg_LANGUAGE CXX)
  elseif(NOT arg_LANGUAGE)
    set(arg_LANGUAGE C)
  endif()
  if(NOT arg_LANGUAGE MATCHES "^(C|CXX)$" OR NOT arg_LANGUAGE IN_LIST languages)
    message(FATAL_ERROR "${caller}: a stub is C or CXX, and the project does not enable ${arg_LANGUAGE}")
  endif()
  string(REPLACE "XX" "pp" extension "${arg_LANGUAGE}")
  string(TOLOWER "${extension}" extension)
  _rocm_gen_absolute("${CMAKE_CURRENT_SOURCE_DIR}" arg_HEADER arg_SOURCES arg_INCLUDE_DIRECTORIES)
  set(reading ${arg_ARGS})
  _rocm_gen_options(reading HEADER API EXPORT_MACRO PREFIX STATUS_TYPE RETURN_VALUE INCLUDE)
  _rocm_gen_switches(reading EXTERN_C)
  set(defining "")
  _rocm_gen_options(defining EXCLUDE RETURNS)
  _rocm_gen_switches(defining ALL ANNOUNCE)
endmacro()

# Adds a rule that has `rocm-gen stub ARGN` write `file_name` before `target` is built, and sets `out`
# to its path. The header is read as `target` compiles its source `compiled_as`.
function(_rocm_gen_stub_output out target file_name compiled_as)
  string(MAKE_C_IDENTIFIER "${file_name}" rule)
  set(file "${CMAKE_CURRENT_BINARY_DIR}/rocm-gen/${file_name}")
  _rocm_gen_flags_of(${target} ${arg_LANGUAGE} "${compiled_as}")
  _rocm_gen_rule(${rule} FOLLOW_INCLUDES
    INPUTS ${arg_HEADER} "${flags_file}" OUTPUTS "${file}" COMMENT "Generating ${file_name}"
    ARGS stub ${ARGN} ${flags_options} "--output=${file}")
  _rocm_gen_use_generated(${target} "${file}")
  set(${out} "${file}" PARENT_SCOPE)
endfunction()

# Makes `target` wait for the rule that writes `file`.
function(_rocm_gen_use_generated target file)
  get_filename_component(file_name "${file}" NAME)
  string(MAKE_C_IDENTIFIER "${file_name}" rule)
  # In a unity build, it would have no command of its own to take the flags from.
  set_source_files_properties("${file}" PROPERTIES GENERATED TRUE SKIP_UNITY_BUILD_INCLUSION TRUE)
  add_dependencies(${target} ${rule})
endfunction()

# Lets `target` compile the headers. `scope` says whether its users get the same.
function(_rocm_gen_stub_usage target scope)
  foreach(folder IN LISTS arg_INCLUDE_DIRECTORIES)
    target_include_directories(${target} ${scope} "$<BUILD_INTERFACE:${folder}>")
  endforeach()
  # The generated source includes a header by its folder and name, or by its name alone.
  foreach(header IN LISTS arg_HEADER)
    get_filename_component(own_folder "${header}" DIRECTORY)
    get_filename_component(parent "${own_folder}" DIRECTORY)
    target_include_directories(${target} ${scope} "$<BUILD_INTERFACE:${parent}>")
    target_include_directories(${target} PRIVATE "${own_folder}")
  endforeach()
  target_compile_definitions(${target} ${scope} ${arg_DEFINITIONS})
  target_link_libraries(${target} ${scope} ${arg_LINK_LIBRARIES})
  if(arg_LANGUAGE STREQUAL "CXX")
    target_compile_features(${target} PRIVATE cxx_std_11)
  else()
    target_compile_features(${target} PRIVATE c_std_99)
  endif()
endfunction()

# Sets `main_header` to the first header, or to the preset's name if there is none.
macro(_rocm_gen_main_header)
  set(main_header ${arg_HEADER} ${arg_API})
  list(GET main_header 0 main_header)
endmacro()

# Splits an absolute EXPORT_HEADER into `export_root` and the name by which it is included, which
# starts with the folder of the API's header if it can. A relative one goes below `default_root`.
macro(_rocm_gen_export_name default_root)
  set(export_root "${default_root}")
  set(export_name "${arg_EXPORT_HEADER}")
  if(IS_ABSOLUTE "${export_name}")
    _rocm_gen_main_header()
    get_filename_component(own_folder "${main_header}" DIRECTORY)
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
    _rocm_gen_main_header()
    get_filename_component(export_macro "${main_header}" NAME_WE)
    string(MAKE_C_IDENTIFIER "${export_macro}_EXPORT" export_macro)
    string(TOUPPER "${export_macro}" export_macro)
  endif()
  string(REGEX REPLACE "_(EXPORT|API)$" "" export_base "${export_macro}")
endmacro()

function(rocm_gen_stub_library name)
  _rocm_gen_stub_keywords()
  cmake_parse_arguments(PARSE_ARGV 1 arg "${switches};STATIC;INSTALL"
    "${singles};VERSION;SOVERSION;ALIAS;OUTPUT_NAME;VERSIONS_FROM;EXPORT" "${lists};LOADER")
  _rocm_gen_stub_options(rocm_gen_stub_library)
  _rocm_gen_absolute("${CMAKE_CURRENT_SOURCE_DIR}" arg_VERSIONS_FROM)

  if(arg_STATIC)
    add_library(${name} STATIC ${arg_SOURCES})
  else()
    add_library(${name} SHARED ${arg_SOURCES})
    _rocm_gen_options(defining VERSIONS_FROM)
  endif()
  if(arg_LOADER)
    list(TRANSFORM arg_LOADER PREPEND "--library=")
    list(APPEND defining --mode=loader ${arg_LOADER})
    if(arg_STATIC)
      list(APPEND defining --private)
    endif()
    target_link_libraries(${name} PRIVATE ${CMAKE_DL_LIBS})
  else()
    list(APPEND defining --mode=stub --self-contained)
  endif()
  set(source_name ${name}_stub.${extension})
  _rocm_gen_stub_output(source ${name} ${source_name} ${source_name} ${reading} ${defining})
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
  set_target_properties(${name} PROPERTIES ROCM_GEN_SOURCE "${source}")

  if(arg_EXPORT_HEADER)
    _rocm_gen_export_name("${CMAKE_CURRENT_BINARY_DIR}/rocm-gen/${name}_include")
    _rocm_gen_export_macros()
    generate_export_header(${name} BASE_NAME ${export_base} EXPORT_MACRO_NAME ${export_macro}
      EXPORT_FILE_NAME "${export_root}/${export_name}")
    _rocm_gen_export_usage(${name} PUBLIC "${export_root}" "${export_name}")
  endif()

  if(arg_VERSIONS_FROM)
    _rocm_gen_stub_output(script ${name} ${name}.map ${source_name}
      ${reading} --mode=version-script "--versions-from=${arg_VERSIONS_FROM}")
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
    _rocm_gen_real_target(arg_LIBRARY)
    foreach(keyword IN LISTS switches singles lists)
      get_property(arg_${keyword} TARGET ${arg_LIBRARY} PROPERTY ROCM_GEN_${keyword})
    endforeach()
  endif()
  _rocm_gen_stub_options(rocm_gen_stub_coverage)

  # It compiles the stub's sources itself, so it needs no stub library and can go before any target.
  add_executable(${name} ${arg_SOURCES})
  _rocm_gen_stub_usage(${name} PRIVATE)
  target_link_libraries(${name} PRIVATE ${CMAKE_DL_LIBS})
  if(arg_LIBRARY)
    get_property(stub TARGET ${arg_LIBRARY} PROPERTY ROCM_GEN_SOURCE)
    _rocm_gen_use_generated(${name} "${stub}")
    _rocm_gen_follow_library(${name} ${arg_LIBRARY})
  else()
    if(arg_EXPORT_HEADER)
      _rocm_gen_empty_export_header(${name})
    endif()
    set(stub_name ${name}_stub.${extension})
    _rocm_gen_stub_output(stub ${name} ${stub_name} ${stub_name}
      ${reading} ${defining} --mode=stub --self-contained)
  endif()
  set(main_name ${name}_main.${extension})
  _rocm_gen_stub_output(main ${name} ${main_name} ${main_name} ${reading} --mode=coverage)
  target_sources(${name} PRIVATE "${stub}" "${main}")

  foreach(guarded IN LISTS arg_LIBRARY arg_TARGET)
    add_dependencies(${guarded} ${name})
    set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL TRUE)
  endforeach()
endfunction()

# Compiles `target` as `library` is compiled, with whatever the project adds to that later.
function(_rocm_gen_follow_library target library)
  foreach(property IN ITEMS INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS COMPILE_FEATURES)
    set_property(TARGET ${target} APPEND PROPERTY ${property} "$<TARGET_PROPERTY:${library},${property}>")
  endforeach()
  _rocm_gen_exports_macro(${library})
  target_compile_definitions(${target} PRIVATE "${exports_macro}")
  # These take no generator expression, so they are copied once the folder has been read.
  if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.19)
    cmake_language(EVAL CODE "cmake_language(DEFER CALL _rocm_gen_copy_language ${target} ${library})")
  else()
    _rocm_gen_copy_language(${target} ${library})
  endif()
  # A source with a relative path means the same only in the library's own folder.
  get_property(folder TARGET ${library} PROPERTY SOURCE_DIR)
  if(folder STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    target_sources(${target} PRIVATE "$<TARGET_PROPERTY:${library},SOURCES>")
  endif()
endfunction()

function(_rocm_gen_copy_language target library)
  foreach(property IN ITEMS C_STANDARD C_EXTENSIONS CXX_STANDARD CXX_EXTENSIONS COMPILE_FLAGS)
    get_property(is_set TARGET ${library} PROPERTY ${property} SET)
    if(is_set)
      get_property(value TARGET ${library} PROPERTY ${property})
      set_property(TARGET ${target} PROPERTY ${property} "${value}")
    endif()
  endforeach()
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
