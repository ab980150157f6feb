#include "harness.hh"

HIP_TEST_CASE(Unit_tinyScale_Basic);
HIP_TEST_CASE(Unit_tinyScale_Large);

int main() {}
