// The elastic net as n equations in the dual z = r / lambda. A ridge term makes each coefficient a
// function of its own c_j = A_j'z, so that optimality is
//
//   e = y - A beta(A'z) - lambda z = 0.
//
// beta_j is linear on each of its pieces, with slope 1 / ridge_j off 0 and the limits. So the
// Jacobian is lambda I + K, where K sums A_j A_j' / ridge_j over those columns, however many they
// are. Its inverse is kept for one lambda, and preconditions conjugate gradients at the others.
#ifndef INTERPOLASSO_SOLVERS_DUAL_SYSTEM_H_
#define INTERPOLASSO_SOLVERS_DUAL_SYSTEM_H_

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "interpolasso/linalg/updated_inverse.h"
#include "interpolasso/model/free_columns.h"

namespace interpolasso::lasso::dual {

// beta(c) = offset + slope c.
struct Piece {
  double offset = 0, slope = 0;

  bool operator==(const Piece& other) const {
    return offset == other.offset && slope == other.slope;
  }
  double at(double c) const { return offset + slope * c; }
};

inline Piece piece_at(const ElasticNet& net, Index j, double c) {
  if (c <= net.rise[j] && c >= net.fall[j]) return {};
  const double slope = 1 / net.ridge[j];
  const Piece sloped{-std::copysign(net.weight[j], c) * slope, slope};
  const double beta = std::clamp(sloped.at(c), net.lower[j], net.upper[j]);
  return beta == sloped.at(c) ? sloped : Piece{beta, 0};
}

class System {
 public:
  // Every coefficient starts on the piece where it is 0.
  System(const FreeColumns& free, double lambda_of_inverse)
      : inverse_lambda(lambda_of_inverse),
        free_(free),
        design_(free.rest.design),
        net_(free.rest.net()),
        inverse_(design_.rows(), inverse_lambda, "The elastic net's dual", design_.runtime()),
        pieces_(design_.cols()) {}

  // Moves to a point whose c and whose residual y - A beta(c) come from the data.
  void anchor(double to_lambda, const VectorView& to_z, const VectorView& c,
              const VectorView& residual) {
    e_.setZero(design_.rows());
    change_pieces(design_.all_columns(), c);
    lambda_ = to_lambda;
    z = to_z;
    e_ = residual - lambda_ * z;
  }

  void set_lambda(double to_lambda) {
    e_ -= (to_lambda - lambda_) * z;
    lambda_ = to_lambda;
    energy_ = 0;
  }

  double error() const { return e_.norm(); }
  // About dz / dlambda.
  Vector tangent() { return -inverse_.times(z); }

  // One step of conjugate gradients on the current pieces. `pull_` is the preconditioner's own
  // matrix times the direction.
  void take_step() {
    design_.runtime().poll();
    const Vector step = inverse_.times(e_);
    const double earlier = std::exchange(energy_, e_.dot(step));
    if (earlier == 0) {
      direction_ = step;
      pull_ = e_;
    } else {
      direction_ = step + energy_ / earlier * direction_;
      pull_ = e_ + energy_ / earlier * pull_;
    }
    const Vector image = pull_ + (lambda_ - inverse_lambda) * direction_;
    const double length = energy_ / direction_.dot(image);
    z += length * direction_;
    e_ -= length * image;
  }

  // Puts each of the columns on the piece of its c. Returns whether any had to move.
  bool change_pieces(const Indices& columns, const VectorView& c) {
    std::vector<Change> changes;
    for (Index k = 0; k < size_of(columns); ++k) {
      const Index j = columns[k];
      const Piece next = piece_at(net_, j, c[k]), last = std::exchange(pieces_[j], next);
      if (!(next == last))
        changes.push_back({j, next.at(c[k]) - last.at(c[k]), next.slope - last.slope});
    }
    std::stable_sort(changes.begin(), changes.end(),
                     [](const Change& a, const Change& b) { return a.slope > b.slope; });
    constexpr Index kMost = UpdatedInverse::kMostTerms;
    for (Index first = 0; first < size_of(changes); first += kMost) {
      apply(&changes[first], std::min(kMost, size_of(changes) - first));
    }
    if (!changes.empty()) energy_ = 0;
    return !changes.empty();
  }

  const double inverse_lambda;
  Vector z;

 private:
  struct Change {
    Index column;
    double beta, slope;
  };

  void apply(const Change* changes, Index count) {
    design_.runtime().poll();
    Indices columns(count);
    Vector beta(count), slope(count);
    for (Index k = 0; k < count; ++k) {
      columns[k] = changes[k].column;
      beta[k] = changes[k].beta;
      slope[k] = changes[k].slope;
    }
    Block v(design_.rows(), count);
    design_.copy_columns(columns, v);
    free_.project(v);
    add_product(columns_of(v), as_is(beta), -1, e_, design_.runtime());
    inverse_.add(v, slope);
    design_.runtime().log().pivots += count;
  }

  const FreeColumns& free_;
  const Design& design_;
  const ElasticNet& net_;
  UpdatedInverse inverse_;
  std::vector<Piece> pieces_;
  double lambda_ = 0;
  // e'Me at the latest step, or 0 to start the directions afresh.
  double energy_ = 0;
  Vector e_, direction_, pull_;
};

}  // namespace interpolasso::lasso::dual

#endif  // INTERPOLASSO_SOLVERS_DUAL_SYSTEM_H_
