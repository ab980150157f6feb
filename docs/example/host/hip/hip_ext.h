// Stands in for HIP, so that the kernels compile for the host.
#pragma once
