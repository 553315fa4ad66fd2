// Columns whose c_j = A_j'z may soon reach another piece. Only these are looked at between two
// passes over the design. A poor choice costs time but never accuracy, since the certificate sees
// them all.
#ifndef INTERPOLASSO_SOLVERS_DUAL_WATCHLIST_H_
#define INTERPOLASSO_SOLVERS_DUAL_WATCHLIST_H_

#include <cmath>
#include <utility>

#include "interpolasso/solvers/dual/system.h"

namespace interpolasso::lasso::dual {

struct Watchlist {
  Indices columns;
  // Each column's c, and its derivative in log(lambda).
  Vector c, rate;

  // Those that may change their piece while log(lambda) changes by `stride`.
  Watchlist near(const Problem& problem, double stride) const {
    const ElasticNet& net = problem.net();
    const Vector norm = pick(problem.design.norm(), columns);
    const double typical = std::abs(stride) * rate.norm() / norm.norm();
    Indices kept;
    for (Index k = 0; k < size_of(columns); ++k) {
      const Index j = columns[k];
      const double ahead = c[k] + tuning::kWatchedLead * stride * rate[k];
      const double spread = tuning::kWatchedSpread * typical * norm[k];
      if (!(piece_at(net, j, std::min(c[k], ahead) - spread) ==
            piece_at(net, j, std::max(c[k], ahead) + spread))) {
        kept.push_back(k);
      }
    }
    Watchlist list{kept, pick(c, kept), pick(rate, kept)};
    for (Index& k : list.columns) k = columns[k];
    return list;
  }

  Vector measure(const Design& design, const Vector& z) const {
    Vector products(size_of(columns));
    design.cross(columns, z, products);
    return products;
  }

  void move_to(const VectorView& reached, double stride) {
    if (std::abs(stride) > tuning::kLeastSecant) rate = (reached - c) / stride;
    c = reached;
  }
};

}  // namespace interpolasso::lasso::dual

#endif  // INTERPOLASSO_SOLVERS_DUAL_WATCHLIST_H_
