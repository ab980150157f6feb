cmake_minimum_required(VERSION 3.14)
project(gpu_tests LANGUAGES CXX)
enable_testing()

find_package(Catch2 3 REQUIRED)
find_package(RocmGen REQUIRED)

rocm_gen_catch2(test_config CONFIGS ../configs PLATFORM amd OS linux ARCH gfx90a gfx942 gfx1100
  HEADER test_config.hh FORMAT tagged)
add_executable(scale_tests scale.cc)
target_link_libraries(scale_tests PRIVATE test_config Catch2::Catch2WithMain)
rocm_gen_catch2_tests(scale_tests CONFIG test_config INSTALL share/tests)
