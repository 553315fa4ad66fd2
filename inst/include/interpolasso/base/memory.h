#ifndef INTERPOLASSO_BASE_MEMORY_H_
#define INTERPOLASSO_BASE_MEMORY_H_

#include <algorithm>
#include <array>
#include <cstdio>
#include <string>

#if defined(__unix__) || defined(__APPLE__)
#include <sys/resource.h>
#include <unistd.h>
#endif

#include "interpolasso/base/cgroup.h"
#include "interpolasso/base/errors.h"

namespace interpolasso {

// Bytes that this process could ever hold: the least of physical memory, its address-space limit
// and its control group's limit.
inline double memory_ceiling() {
  double bytes = cgroup::memory_limit();
#if defined(__unix__) || defined(__APPLE__)
  bytes = std::min(bytes, static_cast<double>(sysconf(_SC_PHYS_PAGES)) *
                              static_cast<double>(sysconf(_SC_PAGESIZE)));
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    bytes = std::min(bytes, static_cast<double>(limit.rlim_cur));
  }
#endif
  return bytes;
}

// Refuses work that needs more doubles than memory holds. Linux would grant the allocation and
// kill the process later. `what` starts the sentence.
inline void require_memory(double doubles, const char* what) {
  constexpr double kAlwaysFits = 1e7;
  if (doubles < kAlwaysFits) return;
  const double bytes = doubles * sizeof(double);
  const double ceiling = memory_ceiling();
  if (bytes <= ceiling) return;
  std::array<char, 128> sizes{};
  std::snprintf(sizes.data(), sizes.size(), " needs %.3g GB of memory, but the limit is %.3g GB.",
                bytes / 1e9, ceiling / 1e9);
  throw LimitError(what + std::string(sizes.data()));
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_BASE_MEMORY_H_
