# The CMake package of rocm-gen @VERSION@. Generated; do not edit.

if(CMAKE_VERSION VERSION_LESS 3.14)
  set(RocmGen_NOT_FOUND_MESSAGE "RocmGen needs CMake 3.14 or later")
  set(RocmGen_FOUND FALSE)
  return()
endif()

# The program beside the package comes first; a cross build still runs it on the host.
find_program(RocmGen_EXECUTABLE rocm-gen
  PATHS "${CMAKE_CURRENT_LIST_DIR}/../../.." PATH_SUFFIXES bin Scripts
  NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
find_program(RocmGen_EXECUTABLE rocm-gen NO_CMAKE_FIND_ROOT_PATH DOC "The rocm-gen program")
if(NOT RocmGen_EXECUTABLE)
  set(RocmGen_NOT_FOUND_MESSAGE "rocm-gen is not on PATH; install it, or set RocmGen_EXECUTABLE")
  set(RocmGen_FOUND FALSE)
  return()
endif()

if(NOT TARGET RocmGen::rocm-gen)
  add_executable(RocmGen::rocm-gen IMPORTED GLOBAL)
  set_target_properties(RocmGen::rocm-gen PROPERTIES IMPORTED_LOCATION "${RocmGen_EXECUTABLE}")
endif()

# Functions keep the policies under which they are defined, whatever the project declares.
cmake_policy(PUSH)
cmake_policy(VERSION 3.14...3.25)
foreach(_rocm_gen_part IN ITEMS Rule Flags Stub Abi Catch2 OpenCL Tensile)
  include("${CMAKE_CURRENT_LIST_DIR}/RocmGen${_rocm_gen_part}.cmake")
endforeach()
unset(_rocm_gen_part)
cmake_policy(POP)
