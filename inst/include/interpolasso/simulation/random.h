// The random numbers of one replicate. They depend on its seed alone, and so not on the thread or
// the process that runs it.
#ifndef INTERPOLASSO_SIMULATION_RANDOM_H_
#define INTERPOLASSO_SIMULATION_RANDOM_H_

#include <algorithm>
#include <boost/random/exponential_distribution.hpp>
#include <boost/random/mersenne_twister.hpp>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/uniform_01.hpp>
#include <cmath>
#include <cstdint>
#include <vector>

#include "interpolasso/base/runtime.h"
#include "interpolasso/base/types.h"
#include "interpolasso/theory/prior.h"

namespace interpolasso {

// Laws of mean 0 and variance 1: N(0, 1), +-1, and Student's t on 3 degrees over sqrt(3).
enum class EntryLaw { kGaussian, kRademacher, kStudent3 };

class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  // On [0, 1).
  double uniform() { return boost::random::uniform_01<double>()(engine_); }
  double normal() { return boost::random::normal_distribution<double>()(engine_); }

  // Independent entries of standard deviation `sd`, column by column.
  void fill(BlockSpan x, EntryLaw law, double sd, Runtime& runtime) {
    for (Index j = 0; j < x.cols(); ++j) {
      double* column = x.col(j).data();
      for (Index i = 0; i < x.rows(); ++i) {
        if ((j * x.rows() + i) % kDrawsPerPoll == 0) runtime.poll();
        column[i] = sd * draw(law);
      }
    }
  }

 private:
  static constexpr Index kDrawsPerPoll = 1 << 16;

  double draw(EntryLaw law) {
    if (law == EntryLaw::kRademacher) return static_cast<double>(engine_() >> 63) * 2 - 1;
    const double numerator = normal();
    if (law == EntryLaw::kGaussian) return numerator;
    // A chi-square on 3 degrees is a squared normal plus twice an exponential.
    const double root = normal();
    const double exponential = boost::random::exponential_distribution<double>()(engine_);
    return numerator / std::sqrt(root * root + 2 * exponential);
  }

  boost::random::mt19937_64 engine_;
};

inline Vector draw_from(const Prior& prior, Index p, Random& random) {
  std::vector<double> cumulative;
  for (const Prior::Component& part : prior.components()) {
    cumulative.push_back(part.probability + (cumulative.empty() ? 0 : cumulative.back()));
  }
  Vector theta(p);
  for (Index j = 0; j < p; ++j) {
    const auto found = std::upper_bound(cumulative.begin(), cumulative.end() - 1, random.uniform());
    const Prior::Component& part = prior.components()[found - cumulative.begin()];
    theta[j] = part.sd > 0 ? part.sd * random.normal() : part.mean;
  }
  return theta;
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_SIMULATION_RANDOM_H_
