// Stands in for the header that Tensile copies beside its kernels.
#pragma once
