// The columns that coordinate descent works on, and the copy of them that suits their number. It
// holds column j times
//
//   scale_j = 1 / sqrt(|A_j|^2 + lambda ridge_j),
//
// for a recent lambda, so that every curvature is near 1 whatever the scale of the data.
#ifndef INTERPOLASSO_SOLVERS_COORDINATE_WORKING_SET_H_
#define INTERPOLASSO_SOLVERS_COORDINATE_WORKING_SET_H_

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "interpolasso/design/blocks.h"
#include "interpolasso/solvers/coordinate/packed_gram.h"
#include "interpolasso/solvers/coordinate/packed_sparse.h"

namespace interpolasso::lasso::coordinate {

class WorkingSet {
 public:
  explicit WorkingSet(const Problem& problem)
      : problem_(problem), position_(problem.design.cols(), -1) {}

  const Indices& columns() const { return columns_; }
  Index size() const { return size_of(columns_); }
  // -1 for a column outside the set.
  Index position(Index column) const { return position_[column]; }
  const Vector& scale() const { return scale_; }
  double scaled_lambda() const { return scaled_lambda_; }
  Packed& packed() const { return *packed_; }
  bool holds_gram() const { return packed_ && form_ == Form::kGram; }

  // `kept` are increasing positions, and `lambda` is the least that the set will serve.
  void revise(const Indices& kept, const Indices& added, double lambda) {
    if (packed_ && size_of(kept) == size() && added.empty() && suits(lambda)) return;
    for (const Index j : columns_) position_[j] = -1;
    for (Index k = 0; k < size_of(kept); ++k) columns_[k] = columns_[kept[k]];
    columns_.resize(kept.size());
    columns_.insert(columns_.end(), added.begin(), added.end());
    const Form form = best_form();
    const bool afresh = !packed_ || form != form_ || !suits(lambda);
    if (afresh) {
      form_ = form;
      scaled_lambda_ = lambda;
      packed_ = make_packed();
    }
    scale_.resize(size());
    for (Index k = 0; k < size(); ++k) {
      const Index j = columns_[k];
      const double norm = problem_.design.norm()[j];
      position_[j] = k;
      scale_[k] = 1 / std::sqrt(norm * norm + scaled_lambda_ * problem_.net().ridge[j]);
    }
    packed_->revise(afresh ? Indices{} : kept, columns_, scale_);
  }

 private:
  enum class Form { kGram, kDense, kSparse };

  bool suits(double lambda) const {
    return !problem_.has_ridge() || lambda >= tuning::kRescaledFall * scaled_lambda_;
  }

  Form best_form() const {
    const Design& design = problem_.design;
    if (!problem_.quadratic->is_least_squares()) return Form::kGram;
    if (is_sparse(design)) return Form::kSparse;
    const auto m = static_cast<double>(size());
    const bool faster = m <= tuning::kGramColumnsPerRow * static_cast<double>(design.rows());
    const bool fits = m * m <= std::max(tuning::kGramEntriesPerEntry * design.stored(),
                                        tuning::kSmallGramEntries);
    return form_ == Form::kGram && faster && fits ? Form::kGram : Form::kDense;
  }

  std::unique_ptr<Packed> make_packed() const {
    if (form_ == Form::kGram) return std::make_unique<PackedGram>(*problem_.quadratic);
    if (form_ == Form::kDense) return std::make_unique<PackedDense>(problem_.design);
    return std::make_unique<PackedSparse>(problem_.design);
  }

  const Problem& problem_;
  Indices columns_, position_;
  Vector scale_;
  double scaled_lambda_ = 0;
  Form form_ = Form::kGram;
  std::unique_ptr<Packed> packed_;
};

}  // namespace interpolasso::lasso::coordinate

#endif  // INTERPOLASSO_SOLVERS_COORDINATE_WORKING_SET_H_
