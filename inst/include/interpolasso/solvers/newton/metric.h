// A matrix M that stands in for the loss's Hessian, and that all lanes share. A step in it
// minimises
//
//   scale (to - from)' M (to - from) / 2 - correlation' (to - from) + lambda penalty(to).
//
// A poor M or a rough minimum costs iterations, and never accuracy.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_METRIC_H_
#define INTERPOLASSO_SOLVERS_NEWTON_METRIC_H_

#include <vector>

#include "interpolasso/solvers/newton/hessian.h"

namespace interpolasso::lasso::newton {

struct Step {
  // Which lane it is, since a metric may keep something for each.
  Index lane;
  double lambda, scale;
  const Penalty* penalty;
  // The model is expanded about `from`, which need not be feasible.
  const Vector *from, *correlation;
  // Comes as a feasible guess.
  Vector* to;
  // A violation in block b that is below slack allowed[b] may be left.
  const Vector* allowed;
  double slack;
  // Whether `from` and its correlations are extrapolated along the path.
  bool is_guess;
};

class Metric {
 public:
  virtual ~Metric() = default;

  // Whether M is the Hessian at each lane's own point, so that it needs no correction.
  virtual bool is_exact() const { return false; }
  // Takes in the slots that have joined the working set.
  virtual void grow() = 0;
  // Prepares for new lanes, whose steps will be like this one.
  virtual void centre_on(const Step& /*typical*/) { grow(); }
  virtual void take(const std::vector<Step>& steps) = 0;
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_METRIC_H_
