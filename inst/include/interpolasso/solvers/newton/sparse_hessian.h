// Columns of the Hessian from the nonzeros that share a row. A column of the design is u - m e,
// where u is sparse and e has the roots of the rows' weights. So with D = W / e^2, an entry is
//
//   u_i'D u_j - m_i e'D u_j - m_j e'D u_i + m_i m_j e'D e.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_SPARSE_HESSIAN_H_
#define INTERPOLASSO_SOLVERS_NEWTON_SPARSE_HESSIAN_H_

#include <vector>

#include "interpolasso/design/sparse_rows.h"
#include "interpolasso/solvers/newton/selection.h"

namespace interpolasso::lasso::newton {

class SparseHessian {
 public:
  SparseHessian(const WorkingSet& set, const Curvature& curvature)
      : set_(set),
        design_(set.model.design),
        curvature_(curvature),
        slots_(set.model.predictors()) {
    std::vector<Indices> columns(slots_.size());
    for (Index slot = 0; slot < set.size(); ++slot) {
      const auto [column, predictor] = set.in_slot(slot);
      slots_[predictor].push_back(slot);
      if (column != kOnes) columns[predictor].push_back(column);
    }
    for (const Indices& own : columns) rows_.emplace_back(design_, own);
  }

  // The columns of the panel are those of its last rows. Panels must come in order.
  void fill(Block& panel) {
    const Index first = panel.rows() - panel.cols();
    for (; taken_ < panel.rows(); ++taken_) {
      read(taken_);
      rows_[set_.in_slot(taken_).predictor].take(taken_, part_, 0, size_of(part_.index), nullptr);
    }
    for (Index k = 0; k < size_of(slots_); ++k) {
      for (Index l = 0; l < size_of(slots_); ++l) {
        if (curvature_.couples(k, l)) fill_pair(k, l, first, panel);
      }
    }
  }

 private:
  // Sets `part_` to a slot's u, and returns its m.
  double read(Index slot) {
    const Index column = set_.in_slot(slot).column;
    if (column != kOnes) return design_.sparse_column(column, part_);
    part_ = {};
    return -1;
  }

  double times_part(const Vector& values) const {
    double sum = 0;
    for (Index i = 0; i < size_of(part_.index); ++i) sum += values[part_.index[i]] * part_.value[i];
    return sum;
  }

  // The rows of predictor k in the columns of predictor l.
  void fill_pair(Index k, Index l, Index first, Block& panel) {
    const Vector w = pick(curvature_.diagonal(k, l), design_.kept_rows());
    const Vector rooted = w.cwiseQuotient(design_.root_weight());
    const Vector weight = rooted.cwiseQuotient(design_.root_weight());
    const double total = w.sum();
    Vector overlap = Vector::Zero(panel.rows()), mean = overlap;
    for (const Index slot : slots_[k]) {
      if (slot >= panel.rows()) break;
      mean[slot] = read(slot);
      overlap[slot] = times_part(rooted) - mean[slot] * total;
    }
    for (const Index slot : slots_[l]) {
      if (slot < first || slot >= panel.rows()) continue;
      const double own_mean = read(slot);
      panel.col(slot - first) -= times_part(rooted) * mean + own_mean * overlap;
      rows_[k].add_products(part_, weight, panel.col(slot - first).data());
    }
    design_.runtime().poll();
  }

  const WorkingSet& set_;
  const Design& design_;
  const Curvature& curvature_;
  // For each predictor, its slots and their nonzeros.
  std::vector<Indices> slots_;
  std::vector<SparseRows> rows_;
  Index taken_ = 0;
  SparseVector part_;
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_SPARSE_HESSIAN_H_
