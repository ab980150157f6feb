#include "harness.hh"

HIP_TEST_CASE(Unit_tinyCreate_Basic);
HIP_TEST_CASE(Unit_tinyCreate_Managed);

int main() {}
