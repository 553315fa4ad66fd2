// Compiles the kernels' one body for each instruction set, and chooses among them at run time.
#ifndef INTERPOLASSO_KERNELS_DISPATCH_H_
#define INTERPOLASSO_KERNELS_DISPATCH_H_

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <utility>
#include <vector>

#include "interpolasso/base/scratch.h"
#include "interpolasso/kernels/kernels.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

// MinGW misaligns spilled AVX registers (GCC bug 54412), so Windows gets the baseline.
#if defined(__x86_64__) && !defined(_WIN32)
#define INTERPOLASSO_WIDE_KERNELS
#endif

#define INTERPOLASSO_UNROLL _Pragma("GCC unroll 32")
#define INTERPOLASSO_INLINE INTERPOLASSO_TARGET __attribute__((always_inline)) inline

namespace interpolasso::kernels {

namespace baseline {
#define INTERPOLASSO_TARGET
inline constexpr const char* kName = "baseline";
inline constexpr Index kLanes = 2, kRegisters = 16;
#include "interpolasso/kernels/body/all.h"
#undef INTERPOLASSO_TARGET
}  // namespace baseline

#ifdef INTERPOLASSO_WIDE_KERNELS
namespace avx2 {
#define INTERPOLASSO_TARGET __attribute__((target("avx2,fma")))
inline constexpr const char* kName = "avx2";
inline constexpr Index kLanes = 4, kRegisters = 16;
#include "interpolasso/kernels/body/all.h"
#undef INTERPOLASSO_TARGET
}  // namespace avx2

namespace avx512 {
#define INTERPOLASSO_TARGET __attribute__((target("avx512f,avx512dq,avx512bw,avx2,fma")))
inline constexpr const char* kName = "avx512";
inline constexpr Index kLanes = 8, kRegisters = 32;
#include "interpolasso/kernels/body/all.h"
#undef INTERPOLASSO_TARGET
}  // namespace avx512
#endif

INTERPOLASSO_KERNEL_LINKAGE const std::vector<Table>& available() {
  static const std::vector<Table> tables = [] {
    std::vector<Table> found;
#ifdef INTERPOLASSO_WIDE_KERNELS
    if (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw"))
      found.push_back(avx512::kTable);
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
      found.push_back(avx2::kTable);
    }
#endif
    found.push_back(baseline::kTable);
    return found;
  }();
  return tables;
}

INTERPOLASSO_KERNEL_LINKAGE Table& active() {
  static Table chosen = [] {
    const char* wanted = std::getenv("INTERPOLASSO_KERNELS");
    for (const Table& table : available()) {
      if (wanted != nullptr && std::strcmp(wanted, table.name) == 0) return table;
    }
    return available().front();
  }();
  return chosen;
}

}  // namespace interpolasso::kernels

#undef INTERPOLASSO_INLINE
#undef INTERPOLASSO_UNROLL

#endif  // INTERPOLASSO_KERNELS_DISPATCH_H_
