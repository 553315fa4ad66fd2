// Which engines and fallbacks a call ran, and how much work they did. Tests and benchmarks read it,
// and steer the call through it, since a fast path that never runs would pass every other test.
#ifndef INTERPOLASSO_BASE_WORK_LOG_H_
#define INTERPOLASSO_BASE_WORK_LOG_H_

#include <algorithm>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "interpolasso/base/index.h"

namespace interpolasso {

struct WorkLog {
  // In the order in which each first ran.
  std::vector<std::string> engines;
  // Changes of an active set, and products with all the columns of a design.
  Index pivots = 0, passes = 0;
  // The engines to use wherever they apply (true), and those to pass over (false).
  std::map<std::string, bool, std::less<>> steering;

  void note(std::string_view engine) {
    if (std::find(engines.begin(), engines.end(), engine) == engines.end()) {
      engines.emplace_back(engine);
    }
  }

  // Whether to run an engine that applies, given whether it is `preferred`. If so, it is noted.
  bool chooses(std::string_view engine, bool preferred = true) {
    const auto steered = steering.find(engine);
    const bool chosen = steered == steering.end() ? preferred : steered->second;
    if (chosen) note(engine);
    return chosen;
  }
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_BASE_WORK_LOG_H_
