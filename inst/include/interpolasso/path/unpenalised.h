// Fits without a penalty, which may not exist, and the errors for a solution that was not found.
#ifndef INTERPOLASSO_PATH_UNPENALISED_H_
#define INTERPOLASSO_PATH_UNPENALISED_H_

#include <algorithm>
#include <sstream>
#include <string>
#include <vector>

#include "interpolasso/solvers/newton/batch.h"

namespace interpolasso::lasso::newton {

// Settles what a lane at lambda = 0 has found.
inline Outcome confirmed(const WorkingSet& set, const Lane& lane, Outcome outcome) {
  const bool is_open = lane.lambda() == 0 && outcome != Outcome::kUnbounded;
  return is_open && Existence(set, lane.penalty(), lane.best()).has_no_minimum()
             ? Outcome::kUnbounded
             : outcome;
}

// `what` is the fit without a penalty that was sought.
[[noreturn]] inline void refuse(Outcome outcome, double lambda, const std::string& what) {
  std::ostringstream message;
  if (outcome == Outcome::kUnbounded) {
    message << what << " has no solution: the likelihood has no maximum, since some rows can be "
            << "fitted perfectly, as when classes are separable. Keep a positive penalty on every "
            << "column. For two classes, max_margin() gives the direction in which the fit grows.";
    throw InputError(message.str());
  }
  if (outcome == Outcome::kAtEdge) {
    message << "At lambda = " << lambda << " there is no solution within the family's valid range: "
            << "the likelihood rises toward its edge. Use a larger `lambda`, or another link.";
    throw InputError(message.str());
  }
  message << "Newton's method could not certify a solution at lambda = " << lambda << ".";
  throw ConvergenceError(message.str());
}

// Fits the unpenalised blocks, from `beta` on.
inline void fit_unpenalised(const Model& model, double tol, const std::string& what, Vector& beta) {
  Indices blocks;
  for (Index b = 0; b < model.penalty->blocks(); ++b) {
    if (model.penalty->is_unpenalised(b)) blocks.push_back(b);
  }
  if (blocks.empty()) return;
  WorkingSet set(model, blocks);
  std::vector<Lane> lanes;
  lanes.emplace_back(set, Tolerance{0, std::min(tol, rounding::kLoosestPivotingTol)});
  lanes[0].start_at(pick(beta, set.coordinates()));
  const Outcome reached = Batch(model, 1).run(set, lanes, nullptr)[0];
  const Outcome outcome = confirmed(set, lanes[0], reached);
  if (outcome != Outcome::kCertified) refuse(outcome, 0, what);
  set.spread(lanes[0].best().beta, beta);
}

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_PATH_UNPENALISED_H_
