// The variables of a Program that move without being basic. The shares of one are inverse(B) times
// its column of M: how much of each basic variable a unit of it replaces.
#ifndef INTERPOLASSO_SOLVERS_ROW_SPACE_MOVING_SET_H_
#define INTERPOLASSO_SOLVERS_ROW_SPACE_MOVING_SET_H_

#include "interpolasso/solvers/row_space/square_basis.h"

namespace interpolasso::lasso::row_space {

class MovingSet {
 public:
  MovingSet(const Block& matrix, SquareBasis& basis)
      : matrix_(matrix), basis_(basis), shares_(matrix.rows(), 0) {}

  Index size() const { return size_of(variables_); }
  bool empty() const { return variables_.empty(); }
  // The variable at each place.
  const Indices& variables() const { return variables_; }
  Index operator[](Index place) const { return variables_[place]; }
  // A column for each place.
  auto shares() const { return shares_.leftCols(size()); }

  void add(const Indices& variables) {
    const Index before = size(), count = size_of(variables);
    if (before + count > shares_.cols()) {
      shares_.conservativeResize(matrix_.rows(), 2 * before + count);
    }
    shares_.middleCols(before, count) = shares_of(variables);
    variables_.insert(variables_.end(), variables.begin(), variables.end());
  }

  // The last variable takes the place.
  void remove(Index place) {
    shares_.col(place) = shares_.col(size() - 1);
    variables_[place] = variables_.back();
    variables_.pop_back();
  }

  // Zeroes the shares that are only rounding error.
  void clean(Index place) { basis_.clean(variables_[place], shares_.col(place)); }

  // Removes the drift of the exchanges.
  void renew() { shares_ = shares_of(variables_); }

  // Swaps the basic variable at a position with the moving one at a place.
  void exchange(Index position, Index place) {
    const Index leaving = basis_.columns()[position], rows = matrix_.rows();
    const Vector multiples = basis_.exchange(position, variables_[place], shares_.col(place));
    const double pivot = shares_(position, place);
    variables_[place] = leaving;
    shares_.col(place) = Vector::Unit(rows, position);
    for (Index k = 0; k < size(); ++k) {
      const double share = shares_(position, k);
      kernels::active().axpy(rows, -share, multiples.data(), 0, shares_.col(k).data());
      shares_(position, k) = share / pivot;
    }
  }

 private:
  Block shares_of(const Indices& variables) const {
    Block columns(matrix_.rows(), size_of(variables));
    for (Index k = 0; k < columns.cols(); ++k) columns.col(k) = matrix_.col(variables[k]);
    return columns.cols() == 0 ? columns : basis_.solve(columns);
  }

  const Block& matrix_;
  SquareBasis& basis_;
  Indices variables_;
  // It has room for more columns.
  Block shares_;
};

}  // namespace interpolasso::lasso::row_space

#endif  // INTERPOLASSO_SOLVERS_ROW_SPACE_MOVING_SET_H_
