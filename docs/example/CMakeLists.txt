cmake_minimum_required(VERSION 3.14)
project(tiny LANGUAGES CXX)

find_package(RocmGen REQUIRED)

rocm_gen_stub_library(tiny
  HEADER include/tiny/tiny.h INCLUDE_DIRECTORIES include
  EXPORT_MACRO TINY_EXPORT EXPORT_HEADER tiny/tiny-export.h
  STATUS_TYPE tinyStatus_t RETURN_VALUE TINY_STATUS_NOT_SUPPORTED
  ALL EXCLUDE tinyGetVersion SOURCES src/tiny_version.cpp
  SOVERSION 1 INSTALL)
rocm_gen_stub_coverage(tiny_coverage LIBRARY tiny)

rocm_gen_opencl(opencl_errors HEADERS include/CL)
rocm_gen_tensile(kernels INPUT kernels.jsonl NUM_MERGED_FILES 2 ASSIGN hash)

add_executable(demo src/demo.cpp)
target_include_directories(demo PRIVATE host)
target_link_libraries(demo PRIVATE tiny::tiny opencl_errors kernels)

rocm_gen_catch2(test_config CONFIGS configs PLATFORM amd OS linux ARCH gfx90a gfx942
  HEADER test_config.hh PARAM_HEADER test_parameters.hh FORMAT tagged SPLIT)
foreach(group IN ITEMS handle scale)
  add_executable(${group}_tests tests/${group}.cc)
  target_link_libraries(${group}_tests PRIVATE test_config_${group})
endforeach()
