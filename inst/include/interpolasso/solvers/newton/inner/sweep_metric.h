// Z'WZ on the nonzeros of a sparse design, where each lane has the diagonal W of its own point. A
// step takes sweeps of block coordinate descent, with Anderson's acceleration.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_INNER_SWEEP_METRIC_H_
#define INTERPOLASSO_SOLVERS_NEWTON_INNER_SWEEP_METRIC_H_

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include "interpolasso/solvers/newton/inner/fixed_point.h"
#include "interpolasso/solvers/newton/inner/increments.h"
#include "interpolasso/solvers/newton/inner/lane_curvatures.h"

namespace interpolasso::lasso::newton {

// The nonzeros u_j of the working set's columns, where Z_j / s = u_j - centre_j.
class SlotNonzeros {
 public:
  explicit SlotNonzeros(const WorkingSet& set)
      : set_(set), position_(set.model.design.cols(), -1), row_sum_(Vector::Zero(stride())) {}

  // The lines of each predictor in an image, of which the last is for means.
  Index stride() const { return set_.model.rows() + kernels::kNonzeroRun + 1; }
  float centre(Index slot) const { return centre_[column_[slot]]; }
  const float* squares() const { return squares_.data(); }
  kernels::WeightedColumns view(const Line* weight, Line* mean, Line* curvature) const {
    return {{start_.data(), nonzeros_.data(), centre_.data(), stride() - 1},
            column_.data(),
            first_row_.data(),
            weight,
            mean,
            curvature};
  }

  void grow() {
    const Penalty& penalty = set_.penalty();
    for (; blocks_ < penalty.blocks(); ++blocks_) {
      for (Index j = penalty.start(blocks_); j < penalty.start(blocks_ + 1); ++j) {
        const auto [column, predictor] = set_.in_slot(j);
        if (column != kOnes && position_[column] < 0) pack(column);
        column_.push_back(column == kOnes ? 0 : position_[column]);
        first_row_.push_back(predictor * stride());
      }
      bound_squares();
    }
  }

 private:
  void pack(Index column) {
    const Design& design = set_.model.design;
    const double factor = 1 / typical_norm(set_, blocks_);
    position_[column] = size_of(centre_);
    centre_.push_back(static_cast<float>(factor * design.sparse_column(column, entries_)));
    for (Index k = 0; k < size_of(entries_.index); ++k) {
      entries_.value[k] /= design.root_weight()[entries_.index[k]];
      entries_.index[k] = design.kept_rows()[entries_.index[k]];
    }
    append_padded(entries_, factor, set_.model.rows(), nonzeros_);
    start_.push_back(size_of(nonzeros_));
  }

  // Gershgorin's bound for the latest block, which is exact if its columns share no row.
  void bound_squares() {
    const auto begin = nonzeros_.begin() + size_of(squares_), end = nonzeros_.end();
    for (auto at = begin; at != end; ++at) row_sum_[at->row] += std::abs(at->value);
    for (auto at = begin; at != end; ++at) {
      squares_.push_back(static_cast<float>(std::abs(at->value) * row_sum_[at->row]));
    }
    for (auto at = begin; at != end; ++at) row_sum_[at->row] = 0;
  }

  const WorkingSet& set_;
  // For each column of X its place here or -1, and for each slot that place and its first line.
  Indices position_, column_, first_row_;
  Indices start_{0};
  std::vector<kernels::Nonzero> nonzeros_;
  std::vector<float> squares_, centre_;
  Index blocks_ = 0;
  SparseVector entries_;
  Vector row_sum_;
};

class SweepMetric final : public Metric {
 public:
  // Lanes start with this curvature.
  SweepMetric(const WorkingSet& set, const Curvature& curvature, Experience& experience)
      : set_(set),
        model_(set.model),
        nonzeros_(set),
        increments_(set, frame_),
        weight_(nonzeros_.stride() * model_.predictors()),
        curvatures_(set),
        experience_(experience) {
    is_exact_ = curvature.is_rowwise() && (model_.predictors() == 1 || !curvature.couples(0, 1));
    frame_.total.resize(model_.predictors());
    set_weights(0, curvature);
    for (Line& line : weight_) line = filled(line.lane[0]);
    for (LineDoubles& total : frame_.total) total.setConstant(total[0]);
    frame_.curvature.setConstant(frame_.curvature[0]);
  }

  bool is_exact() const override { return is_exact_ && curvatures_.seems_exact(); }

  void grow() override {
    if (frame_.lines == set_.size()) return;
    nonzeros_.grow();
    frame_.lines = set_.size();
    frame_.place = index_range(set_.size());
    is_weighed_ = false;
  }

  void take(const std::vector<Step>& steps) override {
    if (!model_.loss.is_quadratic()) {
      curvatures_.follow(steps, [&](Index lane, const Curvature& own) { set_weights(lane, own); });
    }
    if (!is_weighed_) weigh();
    increments_.pose(steps);
    const kernels::BlockTable& kernel = kernels::active().blocks;
    const kernels::BlockTerms& terms = increments_.terms();
    const kernels::WeightedColumns columns = view();
    const Index size = set_.size();
    experience_.anderson.reset(size + size_of(weight_), size, tuning::kBlendedSweeps);
    kernel.add_image(terms, columns, increments_.lead().data(),
                     experience_.anderson.point() + size);
    const Convergence end = find_fixed_point(
        experience_, depth_of(steps).max(final_share(increments_.error())),
        LineDoubles::Constant(kInfinity), model_.runtime(), [&](Line* x, Line* moves) {
          kernel.sweep(terms, columns, increments_.force().data(), x, x + size, moves);
        });
    if (end != Convergence::kDiverged) increments_.apply(steps, experience_.anderson.point());
  }

 private:
  kernels::WeightedColumns view() {
    return nonzeros_.view(weight_.data(), mean_.data(), curvature_.data());
  }

  LineDoubles depth_of(const std::vector<Step>& steps) const {
    const LineDoubles reach = increments_.reach() * (model_.loss.is_quadratic() ? 0 : 1);
    LineDoubles depth = LineDoubles::Constant(tuning::kRoughNewtonDepth);
    for (const Step& step : steps) {
      if (is_exact()) depth[step.lane] = newton_depth(step, reach[step.lane]);
    }
    return depth;
  }

  void set_weights(Index lane, const Curvature& curvature) {
    const Index stride = nonzeros_.stride();
    std::vector<Vector> weights;
    double mean = 0;
    for (Index k = 0; k < model_.predictors(); ++k) {
      weights.push_back(usable_weights(model_, curvature, k));
      frame_.total[k][lane] = weights[k].sum();
      mean += frame_.total[k][lane] / static_cast<double>(model_.predictors());
    }
    frame_.curvature[lane] = mean;
    is_weighed_ = false;
    for (Index k = 0; k < model_.predictors(); ++k) {
      Line* lines = &weight_[k * stride];
      set_lane_of(weights[k] *= 1 / mean, lane, lines);
      const double root = std::sqrt(mean / frame_.total[k][lane]);
      lines[stride - 1].lane[lane] = model_.design.is_centred() ? static_cast<float>(root) : 0;
    }
  }

  void weigh() {
    const kernels::BlockTerms& blocks = increments_.lay_out();
    mean_.resize(set_.size());
    frame_.mean.resize(set_.size());
    curvature_.resize(blocks.last);
    kernels::active().blocks.weigh(blocks, view(), nonzeros_.squares(),
                                   rounding::kLeastFloatCurvature);
    for (Index j = blocks.first; j < set_.size(); ++j) {
      const Line& root = weight_[(set_.in_slot(j).predictor + 1) * nonzeros_.stride() - 1];
      values(frame_.mean[j]) = values(mean_[j]) * values(root) - nonzeros_.centre(j);
    }
    is_weighed_ = true;
  }

  const WorkingSet& set_;
  const Model& model_;
  SlotNonzeros nonzeros_;
  Frame frame_;
  Increments increments_;
  // See kernels::WeightedColumns.
  Lines weight_, mean_, curvature_;
  LaneCurvatures curvatures_;
  Experience& experience_;
  bool is_exact_ = false, is_weighed_ = false;
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_INNER_SWEEP_METRIC_H_
