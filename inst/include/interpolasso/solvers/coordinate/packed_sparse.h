// The nonzeros of the working set. Column j is u_j - m_j e, where u_j is sparse and e is the unit
// vector that centring removes, so that G = U'U - mm' and centring costs one more row.
#ifndef INTERPOLASSO_SOLVERS_COORDINATE_PACKED_SPARSE_H_
#define INTERPOLASSO_SOLVERS_COORDINATE_PACKED_SPARSE_H_

#include <algorithm>
#include <vector>

#include "interpolasso/design/design.h"
#include "interpolasso/solvers/coordinate/packed.h"

namespace interpolasso::lasso::coordinate {

class PackedSparse final : public PackedRows {
 public:
  explicit PackedSparse(const Design& design) : design_(design) {}

  void revise(const Indices& kept, const Indices& columns, const Vector& scale) override {
    Index count = 0, end = 0;
    for (const Index j : kept) {
      const Index begin = start_[j], length = start_[j + 1] - begin;
      if (begin != end) std::copy_n(nonzeros_.begin() + begin, length, nonzeros_.begin() + end);
      mean_[count] = mean_[j];
      start_[count++] = end;
      end += length;
    }
    nonzeros_.resize(end);
    const Index padded = round_up(size_of(columns), kGroup);
    start_.resize(padded + 1);
    mean_.resize(count);
    mean_.resize(padded);
    SparseVector column;
    for (; count < size_of(columns); ++count) {
      start_[count] = size_of(nonzeros_);
      mean_[count] =
          static_cast<float>(scale[count] * design_.sparse_column(columns[count], column));
      append_padded(column, scale[count], design_.rows(), nonzeros_);
    }
    std::fill(start_.begin() + count, start_.end(), size_of(nonzeros_));
  }

  Index image_rows() const override { return mean_row() + 1; }
  double cost() const override {
    return tuning::kNonzeroCost * static_cast<double>(nonzeros_.size());
  }

  void add_image(Index group, Members members, const Line* factors, Lines& image) const override {
    kernel().add_sparse(columns(), group, members, factors, image.data());
  }

  Products products(const Motions& motions) const override {
    Products products = multiply(motions, &Motion::image, &Motion::image, 0, design_.rows());
    const Products means = multiply(motions, &Motion::image, &Motion::image, mean_row(), 1);
    kernel().mix(size_of(means.entries), filled(-1), means.entries.data(), filled(1),
                 products.entries.data());
    return products;
  }

 private:
  Index mean_row() const { return design_.rows() + kernels::kNonzeroRun; }

  kernels::SparseColumns columns() const {
    return {start_.data(), nonzeros_.data(), mean_.data(), mean_row()};
  }

  GroupLines cross_image(Index group, const Lines& image) const override {
    GroupLines pull;
    kernel().cross_sparse(columns(), group, image.data(), pull.data());
    return pull;
  }

  void visit(kernels::Cycle& cycle, Index group, Lines& image) const override {
    kernel().visit_sparse(cycle, group, columns(), image.data());
  }

  const Design& design_;
  Indices start_;
  std::vector<kernels::Nonzero> nonzeros_;
  std::vector<float> mean_;
};

}  // namespace interpolasso::lasso::coordinate

#endif  // INTERPOLASSO_SOLVERS_COORDINATE_PACKED_SPARSE_H_
