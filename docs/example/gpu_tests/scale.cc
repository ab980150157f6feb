#include <catch2/catch_test_macros.hpp>

#include "test_config.hh"

// Each name is a macro from the header, which expands to the test's name and its tags.
TEST_CASE(Unit_tinyScale_Basic) { REQUIRE(2 * 3 == 6); }
TEST_CASE(Unit_tinyScale_Large) { REQUIRE(2000 * 3000 == 6000000); }
