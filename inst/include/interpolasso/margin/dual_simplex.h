// The l1 hard margin by the dual simplex method, on the columns z_j = diag(y) x_j / |x_j|:
//
//   the least sum c_j |v_j| with Z v - s = 1 and s >= 0, where c_j = 1 / |x_j|,
//   the largest sum u_i with |z_j'u| <= c_j and u >= 0.
//
// An intercept is a column of cost 0. The columns' units are in the costs alone, so they do not
// touch the basis, whose QR factorisation is updated. A pivot costs about n^2 + np.
#ifndef INTERPOLASSO_MARGIN_DUAL_SIMPLEX_H_
#define INTERPOLASSO_MARGIN_DUAL_SIMPLEX_H_

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "interpolasso/linalg/products.h"
#include "interpolasso/linalg/updated_qr.h"
#include "interpolasso/margin/separator.h"

namespace interpolasso {

class DualSimplex {
 public:
  DualSimplex(const LabelledPoints& points, Runtime& runtime)
      : runtime_(runtime),
        n_(points.x.rows()),
        p_(points.x.cols()),
        z_(n_, p_ + static_cast<Index>(points.intercept)),
        cost_(Vector::Zero(z_.cols() + n_)),
        qr_(n_, n_, "The max-margin problem", runtime),
        u_(Vector::Zero(n_)) {
    for (Index j = 0; j < p_; ++j) {
      const double norm = points.x.col(j).norm();
      if (norm > 0) cost_[j] = 1 / norm;
      z_.col(j) = cost_[j] * points.x.col(j).cwiseProduct(points.y);
      runtime.poll();
    }
    if (points.intercept) z_.col(p_) = points.y.normalized();
    for (Index i = 0; i < n_; ++i) {
      basis_.push_back({z_.cols() + i, 1});
      qr_.append(Vector::Zero(i), column(basis_[i].variable));
      runtime.poll();
    }
  }

  // Gives nothing if the classes seem to overlap, or the pivots do not end.
  std::optional<Separator> solve() {
    const Index most_pivots = 50 * (n_ + 10);
    for (Index pivot = 0; pivot < most_pivots; ++pivot) {
      runtime_.poll();
      const Vector values = basic_values();
      const Index leaving = worst_position(values);
      if (leaving == kNone) return separator(values);
      if (!exchange(leaving)) break;
      ++runtime_.log().pivots;
    }
    return std::nullopt;
  }

 private:
  // Variables are Z's columns, and then the slacks. The sign is the one that a value must have.
  struct Basic {
    Index variable;
    double sign;
  };

  static constexpr Index kNone = -1;
  static constexpr double kFeasible = 1e-11;
  static constexpr double kNoise = 2 * kEpsilon, kLeastPivot = 8 * kEpsilon;

  bool is_slack(Index variable) const { return variable >= z_.cols(); }

  Vector column(Index variable) const {
    if (is_slack(variable)) return -Vector::Unit(n_, variable - z_.cols());
    return z_.col(variable);
  }

  // The product of every variable's column with a vector.
  Vector correlations(const Vector& vector) const {
    Vector result(cost_.size());
    result << cross(z_, vector, runtime_), -vector;
    return result;
  }

  // inverse(B) b, where B holds the basis's columns.
  Vector solve_basis(const Vector& b) const { return qr_.solve(qr_.coordinates(b)); }

  // inverse(B') b.
  Vector solve_rows(const Vector& b) const {
    Vector result = Vector::Zero(n_);
    qr_.add_combination(qr_.solve_transposed(b), 1, result);
    return result;
  }

  // The factors drift with each pivot, so solutions are refined against the data.
  Vector basic_values() const {
    Vector residual = Vector::Ones(n_);
    const Vector values = solve_basis(residual);
    for (Index k = 0; k < n_; ++k) {
      const Index variable = basis_[k].variable;
      if (is_slack(variable)) {
        residual[variable - z_.cols()] += values[k];
      } else {
        residual -= values[k] * z_.col(variable);
      }
    }
    return values + solve_basis(residual);
  }

  // The change in u that moves the leaving variable off its bound, and no other basic one.
  Vector dual_direction(Index leaving) const {
    Vector wanted = -basis_[leaving].sign * Vector::Unit(n_, leaving);
    const Vector direction = solve_rows(wanted);
    for (Index k = 0; k < n_; ++k) {
      const Index variable = basis_[k].variable;
      wanted[k] -=
          is_slack(variable) ? -direction[variable - z_.cols()] : z_.col(variable).dot(direction);
    }
    return direction + solve_rows(wanted);
  }

  // The basic value that is furthest on the wrong side of 0, if any is so to a degree that matters.
  Index worst_position(const Vector& values) const {
    double size = 0;
    for (Index k = 0; k < n_; ++k) size += is_slack(basis_[k].variable) ? 0 : values[k] * values[k];
    const double slack_error = kFeasible + kNoise * std::sqrt(size / static_cast<double>(n_));
    // A cost below the rounding of z'u is as good as 0, and leaves the sign free.
    const double least_cost = kNoise * u_.norm(), objective_error = kFeasible * u_.sum();
    Index worst = kNone;
    double largest = 0;
    for (Index k = 0; k < n_; ++k) {
      const double wrong = -basis_[k].sign * values[k], cost = cost_[basis_[k].variable];
      const bool matters = is_slack(basis_[k].variable)
                               ? wrong > slack_error
                               : cost > least_cost && cost * wrong > objective_error;
      if (!matters || wrong <= largest) continue;
      worst = k;
      largest = wrong;
    }
    return worst;
  }

  // How far a variable's correlation with u is from the bound towards which it moves.
  double room(Index variable, double correlation, double rate) const {
    if (rate > 0) return cost_[variable] - correlation;
    return is_slack(variable) ? kInfinity : cost_[variable] + correlation;
  }

  // Harris's rule: of the variables that reach a bound first, to within rounding, the fastest.
  Index first_to_bind(const Vector& correlation, const Vector& rates) const {
    const double noise = kNoise * u_.norm();
    double longest = kInfinity;
    for (Index j = 0; j < rates.size(); ++j) {
      if (rates[j] == 0) continue;
      const double relaxed = room(j, correlation[j], rates[j]) + noise + kFeasible * cost_[j];
      longest = std::min(longest, std::max(relaxed, 0.0) / std::abs(rates[j]));
    }
    Index entering = kNone;
    for (Index j = 0; j < rates.size() && std::isfinite(longest); ++j) {
      if (rates[j] == 0 || room(j, correlation[j], rates[j]) / std::abs(rates[j]) > longest)
        continue;
      if (entering == kNone || std::abs(rates[j]) > std::abs(rates[entering])) entering = j;
    }
    return entering;
  }

  // Returns false if no variable can take the place of the one that leaves.
  bool exchange(Index leaving) {
    const Vector direction = dual_direction(leaving), correlation = correlations(u_);
    const double noise = kLeastPivot * direction.norm();
    Vector rates = correlations(direction);
    rates = (rates.array().abs() > noise).select(rates, 0);
    for (const Basic& basic : basis_) rates[basic.variable] = 0;
    rates[basis_[leaving].variable] = -basis_[leaving].sign;
    for (Index entering = 0; (entering = first_to_bind(correlation, rates)) != kNone;) {
      const double rate = rates[entering];
      // A column that depends on those that stay has a rate that is only their rounding.
      const bool stays = entering == basis_[leaving].variable;
      if (!stays && std::abs(rate) <= noise * solve_basis(column(entering)).norm()) {
        rates[entering] = 0;
        continue;
      }
      u_ += std::max(room(entering, correlation[entering], rate), 0.0) / std::abs(rate) * direction;
      replace(leaving, {entering, rate > 0 ? 1.0 : -1.0});
      return true;
    }
    return false;
  }

  void replace(Index leaving, Basic entering) {
    qr_.exchange(leaving, column(entering.variable));
    basis_.erase(basis_.begin() + leaving);
    basis_.push_back(entering);
  }

  Separator separator(const Vector& values) const {
    Separator found{Vector::Zero(p_), u_};
    for (Index k = 0; k < n_; ++k) {
      const Index variable = basis_[k].variable;
      if (variable < p_) found.w[variable] = values[k] * cost_[variable];
      if (is_slack(variable)) found.u[variable - z_.cols()] = 0;
    }
    return found;
  }

  Runtime& runtime_;
  Index n_, p_;
  Block z_;
  Vector cost_;
  std::vector<Basic> basis_;
  UpdatedQr qr_;
  Vector u_;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_MARGIN_DUAL_SIMPLEX_H_
