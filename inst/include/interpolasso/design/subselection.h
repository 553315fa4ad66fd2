// Some columns of a Selection, with the positions that they had in it.
#ifndef INTERPOLASSO_DESIGN_SUBSELECTION_H_
#define INTERPOLASSO_DESIGN_SUBSELECTION_H_

#include <vector>

#include "interpolasso/design/matrix.h"

namespace interpolasso {

class Subselection {
 public:
  // `first_column` is the column of the whole that a chunk counts as 0.
  void add(const Selection& whole, Index position, Index first_column = 0) {
    position_.push_back(position);
    index_.push_back(whole.index[position] - first_column);
    if (whole.shift != nullptr) shift_.push_back(whole.shift[position]);
  }

  Index size() const { return size_of(index_); }
  Selection selection() const {
    return {index_.data(), shift_.empty() ? nullptr : shift_.data(), size()};
  }

  // Of a block with a row for each column of the whole selection, the rows of these columns.
  Block take_rows(const BlockView& whole) const {
    Block rows(size(), whole.cols());
    for (Index k = 0; k < whole.cols(); ++k) {
      for (Index i = 0; i < size(); ++i) rows(i, k) = whole(position_[i], k);
    }
    return rows;
  }

  void add_rows(const BlockView& rows, BlockSpan whole) const {
    for (Index k = 0; k < whole.cols(); ++k) {
      for (Index i = 0; i < size(); ++i) whole(position_[i], k) += rows(i, k);
    }
  }

 private:
  Indices position_, index_;
  std::vector<double> shift_;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_DESIGN_SUBSELECTION_H_
