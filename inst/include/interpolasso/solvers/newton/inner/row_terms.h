// What a splitting needs to give each lane its own curvature. Row i has the K x K matrix C_i, its
// curvature over the weight that the shared Gram matrix gives it. A force q on the rows makes up
// the difference, and is moved toward (C - I) times the fit by a proximal step of stiffness h:
//
//   (C + h I) own = (1 + h) fit + q,   q += (1 + h) (fit - own).
#ifndef INTERPOLASSO_SOLVERS_NEWTON_INNER_ROW_TERMS_H_
#define INTERPOLASSO_SOLVERS_NEWTON_INNER_ROW_TERMS_H_

#include <algorithm>
#include <vector>

#include "interpolasso/solvers/newton/inner/lane_curvatures.h"

namespace interpolasso::lasso::newton {

class RowTerms {
 public:
  // All lanes start with this curvature.
  RowTerms(const WorkingSet& set, const Vector& shared, const Curvature& first)
      : model_(set.model),
        curvatures_(set),
        inverse_shared_((shared.array() > 0).select(shared.cwiseInverse(), 0)),
        root_((shared / shared.sum()).cwiseSqrt().cast<float>()),
        inverse_(lines()),
        coupling_(first.coupling(0).size() > 0 ? lines() : 0) {
    set_lane(0, first);
    for (Lines* part : {&inverse_, &coupling_}) {
      for (Line& line : *part) line = filled(line.lane[0]);
    }
  }

  // Whether every C_i is a diagonal less a matrix of rank 1.
  static bool can_hold(const Model& model, const Curvature& curvature) {
    return curvature.is_rowwise() && (model.predictors() == 1 || !curvature.couples(0, 1) ||
                                      curvature.coupling(0).size() > 0);
  }

  // Those of each predictor in a vector, and of all.
  Index stride() const { return round_up(model_.rows(), kGroup); }
  Index lines() const { return stride() * model_.predictors(); }

  bool seems_exact() const { return curvatures_.seems_exact(); }
  void follow(const std::vector<Step>& steps) {
    curvatures_.follow(steps, [&](Index lane, const Curvature& own) { set_lane(lane, own); });
  }

  // What the force on one predictor's rows puts on its intercept.
  LineValues on_intercept(const Line* q) const {
    LineValues sum = LineValues::Zero();
    for (Index i = 0; i < model_.rows(); ++i) sum -= root_[i] * values(q[i]);
    return sum;
  }

  void add_intercept(const LineValues& intercept, Line* fit) const {
    for (Index i = 0; i < model_.rows(); ++i) values(fit[i]) += root_[i] * intercept;
  }

  // Takes a `share` of the step, and leaves `scale` (fit - own) in place of the fit.
  void update(float share, float scale, Line* fit, Line* q) const {
    const float whole = 1 + static_cast<float>(tuning::kRowStiffness);
    const Index end = lines(), next = stride();
    for (Index i = 0; i < model_.rows(); ++i) {
      LineValues along = LineValues::Zero();
      for (Index at = i; !coupling_.empty() && at < end; at += next) {
        along += values(coupling_[at]) * (whole * values(fit[at]) + values(q[at]));
      }
      for (Index at = i; at < end; at += next) {
        LineValues gap =
            values(fit[at]) - values(inverse_[at]) * (whole * values(fit[at]) + values(q[at]));
        if (!coupling_.empty()) gap -= along * values(coupling_[at]);
        values(q[at]) += share * whole * gap;
        values(fit[at]) = scale * gap;
      }
    }
  }

 private:
  // By Sherman and Morrison's formula, inverse(C + h I) = diag(inverse) + coupling coupling'.
  void set_lane(Index lane, const Curvature& curvature) {
    const Index rows = model_.rows(), predictors = model_.predictors();
    Block coupled(rows, coupling_.empty() ? 0 : predictors);
    Vector left = Vector::Ones(rows);
    for (Index k = 0; k < predictors; ++k) {
      Vector diagonal = usable_weights(model_, curvature, k), b;
      if (!coupling_.empty()) diagonal += (b = curvature.coupling(k)).cwiseAbs2();
      const Vector inverse =
          (diagonal.array() * inverse_shared_.array() + tuning::kRowStiffness).inverse();
      store(inverse, k, lane, inverse_);
      if (coupling_.empty()) continue;
      coupled.col(k) = b.cwiseProduct(inverse);
      left.array() -= coupled.col(k).array() * b.array() * inverse_shared_.array();
    }
    if (coupling_.empty()) return;
    left = (inverse_shared_.array() / left.array().max(kEpsilon)).sqrt();
    for (Index k = 0; k < predictors; ++k) {
      store(coupled.col(k).cwiseProduct(left), k, lane, coupling_);
    }
  }

  void store(const Vector& column, Index k, Index lane, Lines& lines) const {
    set_lane_of(column, lane, &lines[k * stride()]);
  }

  const Model& model_;
  LaneCurvatures curvatures_;
  const Vector inverse_shared_;
  // The intercept's column.
  const Eigen::VectorXf root_;
  Lines inverse_, coupling_;
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_INNER_ROW_TERMS_H_
