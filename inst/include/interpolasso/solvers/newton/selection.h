// Some blocks of a model, and the products with their columns. Several values of lambda, the lanes,
// advance together, so that each read of X serves a matrix product.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_SELECTION_H_
#define INTERPOLASSO_SOLVERS_NEWTON_SELECTION_H_

#include <algorithm>
#include <memory>
#include <vector>

#include "interpolasso/base/aligned_block.h"
#include "interpolasso/solvers/newton/model.h"

namespace interpolasso::lasso::newton {

inline Vector column_sums(const BlockView& r) {
  return Vector::NullaryExpr(r.cols(), [&](Index l) {
    return kernels::active().sums(r.rows(), r.col(l).data(), 0, nullptr).linear;
  });
}

// An n x K matrix for each lane. Those of one predictor lie side by side.
class LaneMatrices {
 public:
  using View = AlignedBlock::View;

  LaneMatrices(const Model& model, Index lanes)
      : rows_(model.rows()),
        predictors_(model.predictors()),
        lanes_(lanes),
        storage_(rows_, predictors_ * lanes, "The linear predictors") {}

  Index lanes() const { return lanes_; }
  View lane(Index l) const {
    return {storage_.col(l), rows_, predictors_, Eigen::OuterStride<>(lanes_ * storage_.stride())};
  }
  View predictor(Index k, Index first, Index count) const {
    return {storage_.col(k * lanes_ + first), rows_, count,
            Eigen::OuterStride<>(storage_.stride())};
  }

 private:
  Index rows_, predictors_, lanes_;
  AlignedBlock storage_;
};

// A slot is the place of a coordinate among those selected.
class Selected {
 public:
  Selected(const Model& whole, const Indices& first_blocks)
      : model(whole), parts_(whole.predictors()) {
    add(first_blocks);
  }

  void add(const Indices& more) {
    for (const Index b : more) {
      blocks_.push_back(b);
      for (Index c = model.penalty->start(b); c < model.penalty->start(b + 1); ++c) {
        Part& part = parts_[model.coordinates[c].predictor];
        if (model.coordinates[c].column == kOnes) {
          part.intercept = size();
        } else {
          part.columns.push_back(model.coordinates[c].column);
          part.slots.push_back(size());
        }
        coordinates_.push_back(c);
      }
    }
  }

  Index size() const { return size_of(coordinates_); }
  const Indices& blocks() const { return blocks_; }
  // The model's coordinate in each slot.
  const Indices& coordinates() const { return coordinates_; }
  const Coordinate& in_slot(Index slot) const { return model.coordinates[coordinates_[slot]]; }

  // The lanes of eta from `first` on become the predictors of the columns of beta.
  void predict(const BlockView& beta, const LaneMatrices& eta, Index first = 0) const {
    const Index lanes = beta.cols();
    Vector largest = beta.col(0).cwiseAbs();
    for (Index l = 1; l < lanes; ++l) largest = largest.cwiseMax(beta.col(l).cwiseAbs());
    for (Index k = 0; k < size_of(parts_); ++k) {
      const Part& part = parts_[k];
      Indices columns, slots;
      for (Index i = 0; i < size_of(part.slots); ++i) {
        if (largest[part.slots[i]] == 0) continue;
        columns.push_back(part.columns[i]);
        slots.push_back(part.slots[i]);
      }
      Block used(size_of(slots), lanes);
      for (Index l = 0; l < lanes; ++l) {
        for (Index i = 0; i < used.rows(); ++i) used(i, l) = beta(slots[i], l);
      }
      const Vector constants =
          part.intercept < 0 ? Vector::Zero(lanes) : Vector(beta.row(part.intercept));
      LaneMatrices::View out = eta.predictor(k, first, lanes);
      model.design.predict_unweighted(columns, used, constants, out);
      if (model.offset.size() > 0) out.colwise() += model.offset.col(k);
    }
  }

  Block predict(const Vector& beta) const {
    const LaneMatrices eta(model, 1);
    predict(beta, eta);
    return eta.lane(0);
  }

  // out = the correlations with as many of the first lanes as it has columns.
  void cross(const LaneMatrices& residuals, BlockSpan out) const {
    for (Index k = 0; k < size_of(parts_); ++k)
      cross(k, residuals.predictor(k, 0, out.cols()), out);
  }

  // The same in predictor k alone, and for as many of the first slots as `out` has rows.
  void cross(Index k, const BlockView& r, BlockSpan out) const {
    const Part& part = parts_[k];
    const Vector sums = column_sums(r);
    if (part.intercept >= 0 && part.intercept < out.rows()) out.row(part.intercept) = sums;
    const Index count =
        std::lower_bound(part.slots.begin(), part.slots.end(), out.rows()) - part.slots.begin();
    if (count == 0) return;
    const Indices columns(part.columns.begin(), part.columns.begin() + count);
    if (part.slots[count - 1] - part.slots[0] == count - 1) {
      return model.design.cross_unweighted(columns, r, sums, out.middleRows(part.slots[0], count));
    }
    Block products(count, r.cols());
    model.design.cross_unweighted(columns, r, sums, products);
    for (Index l = 0; l < r.cols(); ++l) {
      for (Index i = 0; i < count; ++i) out(part.slots[i], l) = products(i, l);
    }
  }

  const Model& model;

 private:
  // The slots of one predictor.
  struct Part {
    Indices columns, slots;
    Index intercept = -1;
  };

  Indices blocks_, coordinates_;
  std::vector<Part> parts_;
};

// The blocks that may move, with their penalty. It only grows.
class WorkingSet : public Selected {
 public:
  WorkingSet(const Model& whole, const Indices& first_blocks)
      : Selected(whole, {}), holds_(whole.penalty->blocks()) {
    admit(first_blocks);
  }

  void admit(const Indices& more) {
    add(more);
    for (const Index b : more) holds_[b] = 1;
    penalty_ = model.penalty->restricted(blocks());
    norm_.resize(size());
    for (Index slot = 0; slot < size(); ++slot) norm_[slot] = model.norm(coordinates()[slot]);
  }

  bool holds(Index block) const { return holds_[block] != 0; }
  const Penalty& penalty() const { return *penalty_; }
  // That of each slot's column.
  const Vector& norm() const { return norm_; }

  // Sets the entries of a vector over the model's coordinates.
  void spread(const Vector& values, Vector& whole) const {
    for (Index slot = 0; slot < size(); ++slot) whole[coordinates()[slot]] = values[slot];
  }

 private:
  using Selected::add;

  std::vector<char> holds_;
  std::unique_ptr<Penalty> penalty_;
  Vector norm_;
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_SELECTION_H_
