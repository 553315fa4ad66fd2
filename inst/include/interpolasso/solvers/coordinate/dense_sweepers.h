// Sweeps at the speed of matrix products. The coordinates of a block see each other's moves through
// its small Gram matrix, and the rest see them through one product when the block is done.
#ifndef INTERPOLASSO_SOLVERS_COORDINATE_DENSE_SWEEPERS_H_
#define INTERPOLASSO_SOLVERS_COORDINATE_DENSE_SWEEPERS_H_

#include <algorithm>

#include "interpolasso/base/memory.h"
#include "interpolasso/design/design.h"
#include "interpolasso/solvers/coordinate/sweeper.h"

namespace interpolasso::lasso::coordinate {

// `pull` holds A_j'A (beta - base) for the block that starts at `first`.
inline void sweep_block(Coordinates& coordinates, Index first, const Order& order,
                        const BlockView& gram, Panel pull, Changes& changes) {
  const kernels::Columns columns = columns_of(gram);
  changes.clear();
  for (const Index i : order.within()) {
    PanelRow change;
    if (i >= columns.count || !coordinates.minimise(first + i, pull[i], change)) continue;
    changes.add(first + i, change);
    kernels::active().spread(columns.count, columns.slice(i, i + 1), change.data(), pull.data());
  }
}

inline Indices slice(const Indices& values, Index first, Index count) {
  return {values.begin() + first, values.begin() + first + count};
}

// Holds the Gram matrix of the working set, so that a sweep does not read X at all.
class GramSweeper final : public Sweeper {
 public:
  // The working set will never have more than `most` columns.
  GramSweeper(const Quadratic& quadratic, Index most)
      : quadratic_(quadratic), design_(quadratic.design), most_(most) {}

  void revise(const Indices& kept, const Indices& columns) override {
    const Index old = size_of(kept);
    for (Index j = 0; old < size_ && j < old; ++j) {
      for (Index i = 0; i < old; ++i) gram_(i, j) = gram_(kept[i], kept[j]);
    }
    size_ = size_of(columns);
    reserve(old);
    constexpr Index kHeldEntries = 1 << 21;
    const Index width = std::clamp<Index>(kHeldEntries / quadratic_.y.size(), kPanelWidth, 96);
    Block fresh(quadratic_.y.size(), std::min(width, size_ - old));
    for (Index first = old; first < size_; first += width) {
      const Index count = std::min(width, size_ - first);
      quadratic_.copy_columns(slice(columns, first, count), fresh.leftCols(count));
      quadratic_.cross(slice(columns, 0, first + count), fresh.leftCols(count),
                       gram_.block(0, first, first + count, count));
      if (first > 0) {
        gram_.block(first, 0, count, first) = gram_.block(0, first, first, count).transpose();
      }
      design_.runtime().poll();
    }
  }

  bool images_are_gram_products() const override { return true; }
  Index image_rows() const override { return size_ + 1; }
  double cost() const override { return static_cast<double>(size_ * (12 * size_ + 1500)); }

  void sweep(Coordinates& coordinates, const Order& order, Panel& image) const override {
    Changes changes;
    order.for_each_block([&](Index first, Index count) {
      Panel pull(count);
      std::copy_n(image[first].data(), count * kPanelWidth, pull.data());
      sweep_block(coordinates, first, order, gram_.block(first, first, count, count),
                  std::move(pull), changes);
      add_image(changes, image);
    });
  }

  void add_image(const Changes& changes, Panel& image) const override {
    const kernels::Columns moved{gram_.data(), gram_.rows(), size_of(changes.position),
                                 changes.position.data()};
    const double cost = product_cost(static_cast<double>(size_ * moved.count), kPanelWidth);
    design_.runtime().split(size_, kSplitUnit, cost, [&](Index begin, Index end) {
      kernels::active().spread(end - begin, moved.from_row(begin), changes.values.data(),
                               image[begin].data());
    });
  }

 private:
  void reserve(Index filled) {
    if (size_ <= gram_.rows()) return;
    const Index capacity = std::min(most_, 2 * size_);
    require_memory(static_cast<double>(capacity * capacity + gram_.size()), "The working set");
    Block larger(capacity, capacity);
    larger.topLeftCorner(filled, filled) = gram_.topLeftCorner(filled, filled);
    gram_.swap(larger);
  }

  const Quadratic& quadratic_;
  const Design& design_;
  Index most_, size_ = 0;
  Block gram_;
};

// Reads X in place, for working sets of many more columns than rows.
class DenseSweeper final : public Sweeper {
 public:
  explicit DenseSweeper(const Design& design) : design_(design) {}

  void revise(const Indices& /*kept*/, const Indices& columns) override {
    constexpr Index kBlock = Order::kBlock;
    if (columns == columns_) return;
    const Index unchanged =
        std::mismatch(columns.begin(), columns.end(), columns_.begin(), columns_.end()).first -
        columns.begin();
    columns_ = columns;
    grams_.conservativeResize(kBlock, size_of(columns));
    Block block(design_.rows(), kBlock);
    for (Index first = unchanged / kBlock * kBlock; first < size_of(columns); first += kBlock) {
      const Index count = std::min(kBlock, size_of(columns) - first);
      design_.copy_columns(slice(columns, first, count), block.leftCols(count));
      design_.cross(slice(columns, first, count), block.leftCols(count),
                    grams_.block(0, first, count, count));
      design_.runtime().poll();
    }
  }

  Index image_rows() const override { return design_.rows() + 1; }
  double cost() const override {
    return static_cast<double>(size_of(columns_) * (24 * image_rows() + 1500));
  }

  void sweep(Coordinates& coordinates, const Order& order, Panel& image) const override {
    Block whole = Block::Zero(design_.rows(), kPanelWidth);
    image.add_to(whole);
    Changes changes;
    order.for_each_block([&](Index first, Index count) {
      Block pull(count, kPanelWidth);
      design_.cross(slice(columns_, first, count), whole, pull);
      sweep_block(coordinates, first, order, grams_.block(0, first, count, count), Panel(pull),
                  changes);
      add_product(changes, whole);
      design_.runtime().poll();
    });
    image.set_zero();
    image.add(whole);
  }

  void add_image(const Changes& changes, Panel& image) const override {
    Block whole = Block::Zero(design_.rows(), kPanelWidth);
    add_product(changes, whole);
    image.add(whole);
  }

 private:
  void add_product(const Changes& changes, Block& image) const {
    if (changes.position.empty()) return;
    Indices moved;
    for (const Index j : changes.position) moved.push_back(columns_[j]);
    Block values = Block::Zero(size_of(moved), kPanelWidth);
    changes.values.add_to(values);
    design_.add_product(moved, values, 1, image);
  }

  const Design& design_;
  Indices columns_;
  // The Gram matrix of each block, side by side.
  Block grams_;
};

}  // namespace interpolasso::lasso::coordinate

#endif  // INTERPOLASSO_SOLVERS_COORDINATE_DENSE_SWEEPERS_H_
