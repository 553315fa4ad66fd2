// Sweeps over a packed copy of the working set's nonzeros. Column j is u_j - m_j e, where u_j is
// sparse and e is the unit vector that centring removes. An image holds sum u_j change_j, and in
// its last row sum m_j change_j, so centring costs one row.
#ifndef INTERPOLASSO_SOLVERS_COORDINATE_SPARSE_SWEEPER_H_
#define INTERPOLASSO_SOLVERS_COORDINATE_SPARSE_SWEEPER_H_

#include <algorithm>
#include <vector>

#include "interpolasso/design/design.h"
#include "interpolasso/solvers/coordinate/sweeper.h"

namespace interpolasso::lasso::coordinate {

class SparseSweeper final : public Sweeper {
 public:
  explicit SparseSweeper(const Design& design) : design_(design) {}

  void revise(const Indices& kept, const Indices& columns) override {
    Index count = 0, end = 0;
    for (const Index j : kept) {
      const Column old = columns_[j];
      if (old.begin != end) {
        std::copy_n(row_.begin() + old.begin, old.count, row_.begin() + end);
        std::copy_n(value_.begin() + old.begin, old.count, value_.begin() + end);
      }
      columns_[count++] = {end, old.count, old.mean};
      end += old.count;
    }
    columns_.resize(count);
    row_.resize(end);
    value_.resize(end);
    SparseVector column;
    for (Index k = count; k < size_of(columns); ++k) {
      const double mean = design_.sparse_column(columns[k], column);
      columns_.push_back({size_of(row_), size_of(column.index), mean});
      row_.insert(row_.end(), column.index.begin(), column.index.end());
      value_.insert(value_.end(), column.value.begin(), column.value.end());
    }
  }

  Index image_rows() const override { return design_.rows() + 1; }
  double cost() const override {
    return static_cast<double>(50 * size_of(row_) + 1000 * size_of(columns_) + 200 * image_rows());
  }

  void sweep(Coordinates& coordinates, const Order& order, Panel& image) const override {
    const kernels::Table& kernel = kernels::active();
    PanelRow mean = image[design_.rows()], pull, change;
    order.for_each_block([&](Index first, Index count) {
      for (const Index i : order.within()) {
        if (i >= count) continue;
        const Index j = first + i;
        const kernels::Entries column = entries(j);
        kernel.gather(column, image.data(), pull.data());
        if (!coordinates.minimise(j, pull - columns_[j].mean * mean, change)) continue;
        kernel.scatter(column, change.data(), image.data());
        mean += columns_[j].mean * change;
      }
    });
    image[design_.rows()] = mean;
  }

  void add_image(const Changes& changes, Panel& image) const override {
    for (Index k = 0; k < size_of(changes.position); ++k) {
      const Index j = changes.position[k];
      kernels::active().scatter(entries(j), changes.values[k].data(), image.data());
      image[design_.rows()] += columns_[j].mean * changes.values[k];
    }
  }

 private:
  struct Column {
    Index begin, count;
    double mean;
  };

  kernels::Entries entries(Index j) const {
    return {row_.data() + columns_[j].begin, value_.data() + columns_[j].begin, columns_[j].count};
  }

  const Design& design_;
  std::vector<Column> columns_;
  std::vector<int> row_;
  std::vector<double> value_;
};

}  // namespace interpolasso::lasso::coordinate

#endif  // INTERPOLASSO_SOLVERS_COORDINATE_SPARSE_SWEEPER_H_
