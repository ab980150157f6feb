// Stands in for Catch2, so that the example needs no library: each test prints its name and tags.
#pragma once

#include <cstdio>

#include "test_config.hh"

#define HIP_TEST_CASE(name) static const int printed_##name = std::printf("%s %s\n", name)
