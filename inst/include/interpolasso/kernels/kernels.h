// The kernels in use. A program of many source files can define INTERPOLASSO_SHARED_KERNELS and
// include dispatch.h in one of them, to compile the kernels once.
#ifndef INTERPOLASSO_KERNELS_KERNELS_H_
#define INTERPOLASSO_KERNELS_KERNELS_H_

#include <vector>

#include "interpolasso/kernels/table.h"

#ifdef INTERPOLASSO_SHARED_KERNELS
#define INTERPOLASSO_KERNEL_LINKAGE
#else
#define INTERPOLASSO_KERNEL_LINKAGE inline
#endif

namespace interpolasso::kernels {

// The variants that this processor can run, fastest first.
INTERPOLASSO_KERNEL_LINKAGE const std::vector<Table>& available();

// The fastest variant, or the one that the environment variable INTERPOLASSO_KERNELS names.
INTERPOLASSO_KERNEL_LINKAGE Table& active();

}  // namespace interpolasso::kernels

#ifndef INTERPOLASSO_SHARED_KERNELS
#include "interpolasso/kernels/dispatch.h"
#endif

#endif  // INTERPOLASSO_KERNELS_KERNELS_H_
