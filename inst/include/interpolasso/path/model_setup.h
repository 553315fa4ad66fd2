// From a fit's family and options to the model that Newton's method solves, and from its solutions
// back to the data's scale.
#ifndef INTERPOLASSO_PATH_MODEL_SETUP_H_
#define INTERPOLASSO_PATH_MODEL_SETUP_H_

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "interpolasso/model/group_penalty.h"
#include "interpolasso/path/grid.h"
#include "interpolasso/path/model_options.h"
#include "interpolasso/path/setup.h"
#include "interpolasso/solvers/newton/model.h"

namespace interpolasso::lasso {

inline Vector normalised_weights(const LassoOptions& options, Index rows) {
  if (options.weights.size() == 0) return Vector::Constant(rows, 1 / static_cast<double>(rows));
  check_weights(options.weights, rows);
  const Vector relative = options.weights / options.weights.maxCoeff();
  return relative / relative.sum();
}

class ModelSetup {
 public:
  ModelSetup(const Matrix& x, const Family& family, const ModelOptions& given, Runtime& runtime)
      : options(given),
        loss(family(normalised_weights(given, x.rows()))),
        design(checked_design(x, runtime)),
        units_(loss->units()),
        offset_(given.offset) {
    for (Index k = 0; k < offset_.cols(); ++k) offset_.col(k) /= units_[k];
  }

  Index predictors() const { return loss->predictors(); }
  Index intercepts() const { return options.intercept && loss->has_intercept() ? predictors() : 0; }

  // The model of the offset and the intercepts alone.
  newton::Model null_model() const { return model_of({}, true, 1); }

  // The model with every column that is not excluded. `spread` is s_y.
  newton::Model whole_model(double spread) const {
    const std::vector<Group> all = groups(options.group);
    const auto is_single = [](const Group& group) { return group.size == 1; };
    const bool joins = options.joins_predictors && predictors() > 1;
    return model_of(all, !joins && std::all_of(all.begin(), all.end(), is_single), spread);
  }

  // The same with a block for each coefficient.
  newton::Model ungrouped_model() const { return model_of(groups({}), true, 1); }

  // A coefficient on the design's scale times this is on the data's.
  double factor(const newton::Coordinate& at) const {
    return units_[at.predictor] * (at.column == newton::kOnes ? 1 : design.factor()[at.column]);
  }

  // Coefficients on the data's scale, made feasible on the design's. Without intercepts, those of
  // `beta` stay.
  void rescale(const newton::Model& model, const SparseVector& given, const Vector& intercept,
               Vector& beta) const {
    const Vector dense = to_dense(given, design.cols() * predictors());
    for (Index k = 0; intercept.size() > 0 && k < intercepts(); ++k)
      beta[k] = intercept[k] / units_[k];
    for (Index c = intercepts(); c < model.size(); ++c) {
      const newton::Coordinate& at = model.coordinates[c];
      const double value = dense[index_of(at)];
      beta[c] = std::clamp(value / factor(at), model.penalty->lower[c], model.penalty->upper[c]);
      if (intercept.size() == 0 || intercepts() == 0) continue;
      beta[at.predictor] += value * design.centre()[at.column] / units_[at.predictor];
    }
  }

  // Appends the coefficients of some coordinates to a path.
  void append(const newton::Model& model, const Indices& coordinates, const Vector& beta,
              ModelPath& path) const {
    Vector intercept = Vector::Zero(predictors());
    std::vector<std::pair<Index, double>> entries;
    for (Index slot = 0; slot < beta.size(); ++slot) {
      if (beta[slot] == 0) continue;
      const Index c = coordinates[slot];
      const newton::Coordinate& at = model.coordinates[c];
      double value = beta[slot] * factor(at);
      if (at.column == newton::kOnes) {
        intercept[at.predictor] += value;
        continue;
      }
      // Scaling there and back could move a coefficient off its limit.
      if (beta[slot] == model.penalty->lower[c]) value = options.lower_limits[at.column];
      if (beta[slot] == model.penalty->upper[c]) value = options.upper_limits[at.column];
      if (intercepts() > 0) intercept[at.predictor] -= value * design.centre()[at.column];
      entries.emplace_back(index_of(at), value);
    }
    if (loss->is_shift_invariant()) intercept.array() -= intercept.mean();
    std::sort(entries.begin(), entries.end());
    SparseVector& out = path.beta.emplace_back();
    for (const auto& [index, value] : entries) {
      out.index.push_back(index);
      out.value.push_back(value);
    }
    path.intercept.push_back(std::move(intercept));
  }

  // The columns that have a coefficient in any predictor.
  Indices columns_of(const SparseVector& beta) const {
    Indices columns = beta.index;
    if (predictors() == 1) return columns;
    for (Index& j : columns) j %= design.cols();
    sort_uniquely(columns);
    return columns;
  }

  const ModelOptions& options;
  const std::unique_ptr<const Loss> loss;
  const Design design;

 private:
  // `size` also counts constant columns, so that a fold
  // has the same penalty as the whole.
  struct Group {
    Indices columns;
    Index size = 0;
    double factor = 0;
  };

  Index index_of(const newton::Coordinate& at) const {
    return at.column + at.predictor * design.cols();
  }

  // Centring changes nothing in a loss that has no intercept.
  Design checked_design(const Matrix& x, Runtime& runtime) const {
    const Index width = loss->predictors();
    check_options(options, x.rows(), x.cols(), loss->rows(), width);
    const Block& offset = options.offset;
    if (offset.size() > 0 &&
        (offset.rows() != x.rows() || offset.cols() != width || !offset.allFinite())) {
      throw InputError("`offset` needs a finite value for each row and linear predictor.");
    }
    if (!options.group.empty() && size_of(options.group) != x.cols()) {
      throw InputError("`group` needs a label for each column.");
    }
    if (options.start_intercept.size() != 0 && options.start_intercept.size() != width) {
      throw InputError("The warm start needs an intercept for each linear predictor.");
    }
    return make_design(x, options, runtime, !loss->has_intercept());
  }

  std::vector<Group> groups(const Indices& labels) const {
    const Vector factors = penalty_factors(design, options);
    std::vector<Group> found;
    std::map<Index, Index> place;
    for (Index j = 0; j < design.cols(); ++j) {
      if (std::isinf(given_or(options.penalty_factor, j, 1))) continue;
      const Indices& constants = design.free_constants();
      const bool is_alone =
          labels.empty() || std::binary_search(constants.begin(), constants.end(), j);
      const Index at =
          is_alone ? size_of(found) : place.emplace(labels[j], size_of(found)).first->second;
      if (at == size_of(found)) found.push_back({{}, 0, factors[j]});
      if (found[at].factor != factors[j]) {
        throw InputError("`penalty.factor` must be the same for all columns of a group.");
      }
      ++found[at].size;
      if (design.norm()[j] > 0) found[at].columns.push_back(j);
    }
    found.erase(std::remove_if(found.begin(), found.end(),
                               [](const Group& group) { return group.columns.empty(); }),
                found.end());
    return found;
  }

  // The smallest positive penalty factor, or 1.
  double least_factor() const {
    const Vector factors = penalty_factors(design, options);
    double least = kInfinity;
    for (Index j = 0; j < design.cols(); ++j) {
      if (factors[j] > 0 && std::isfinite(given_or(options.penalty_factor, j, 1)))
        least = std::min(least, factors[j]);
    }
    return std::isinf(least) ? 1 : least;
  }

  newton::Model model_of(const std::vector<Group>& all, bool is_elastic_net, double spread) const {
    std::vector<newton::Coordinate> coordinates;
    Indices starts{0};
    std::vector<const Group*> owner;
    for (Index k = 0; k < intercepts(); ++k) {
      coordinates.push_back({newton::kOnes, k});
      starts.push_back(k + 1);
    }
    for (const Group& group : all) {
      for (Index k = 0; k < predictors(); ++k) {
        for (const Index j : group.columns) coordinates.push_back({j, k});
        if (!is_elastic_net && options.joins_predictors && k + 1 < predictors()) continue;
        starts.push_back(size_of(coordinates));
        owner.push_back(&group);
      }
    }
    std::unique_ptr<Penalty> penalty = std::make_unique<GroupPenalty>(starts);
    penalty->yardstick.setConstant(least_factor());
    penalty->weight.setZero();
    for (Index b = intercepts(); b < penalty->blocks(); ++b) {
      const Group& group = *owner[b - intercepts()];
      penalty->weight[b] =
          options.alpha * group.factor * std::sqrt(static_cast<double>(group.size));
      penalty->ridge[b] = (1 - options.alpha) * group.factor / spread;
      if (group.factor > 0) penalty->yardstick[b] = group.factor;
    }
    for (Index c = intercepts(); c < size_of(coordinates); ++c) {
      const newton::Coordinate& at = coordinates[c];
      penalty->lower[c] = given_or(options.lower_limits, at.column, -kInfinity) / factor(at);
      penalty->upper[c] = given_or(options.upper_limits, at.column, kInfinity) / factor(at);
    }
    if (is_elastic_net) penalty = std::make_unique<ElasticNet>(ElasticNet::with_terms_of(*penalty));
    return {design, *loss, offset_, std::move(coordinates), std::move(penalty)};
  }

  Vector units_;
  Block offset_;
};

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_PATH_MODEL_SETUP_H_
