// Sweeps at the speed of matrix products. The coordinates of a block see each other's moves through
// its small Gram matrix, and the rest see them through one product when the block is done.
#ifndef INTERPOLASSO_LASSO_SWEEPS_BLOCK_SWEEPERS_H_
#define INTERPOLASSO_LASSO_SWEEPS_BLOCK_SWEEPERS_H_

#include <algorithm>
#include <array>
#include <numeric>

#include "interpolasso/design/design.h"
#include "interpolasso/lasso/sweeps/sweeper.h"
#include "interpolasso/support/memory.h"

namespace interpolasso::lasso::sweeps {

class BlockSweeper : public Sweeper {
 public:
  void sweep(Coordinates& coordinates, bool forward, Panel& image) const final {
    Block whole = Block::Zero(image_rows() - 1, kPanelWidth);
    image.add_to(whole);
    const Index blocks = ceil_divide(size(), kBlock);
    Changes changes;
    for (Index k = 0; k < blocks; ++k) {
      const Index first = kBlock * (forward ? k : blocks - 1 - k);
      const Index count = std::min(kBlock, size() - first);
      Panel pull = pulls(first, count, whole);
      changes.clear();
      for (Index step = 0; step < count; ++step) {
        const Index i = forward ? step : count - 1 - step;
        PanelRow change;
        if (!coordinates.minimise(first + i, pull[i], change)) continue;
        changes.add(first + i, change);
        const Index from = forward ? i + 1 : 0, later = forward ? count - from : i;
        kernels::active().scatter({rows_.data() + from, block_gram(first, i) + from, later},
                                  change.data(), pull.data());
      }
      add_changes(changes, whole);
      design_.runtime().poll();
    }
    image.set_zero();
    image.add(whole);
  }

  void add_image(const Changes& changes, Panel& image) const final {
    if (changes.position.empty()) return;
    Block whole = Block::Zero(image_rows() - 1, kPanelWidth);
    add_changes(changes, whole);
    image.add(whole);
  }

 protected:
  static constexpr Index kBlock = 48;

  explicit BlockSweeper(const Design& design) : design_(design) {
    std::iota(rows_.begin(), rows_.end(), 0);
  }

  Index size() const { return size_of(columns_); }
  void revise_columns(const Indices& kept, const Indices& added) {
    for (Index k = 0; k < size_of(kept); ++k) columns_[k] = columns_[kept[k]];
    columns_.resize(kept.size());
    columns_.insert(columns_.end(), added.begin(), added.end());
  }
  Indices columns(Index first, Index count) const {
    return {columns_.begin() + first, columns_.begin() + first + count};
  }

  const Design& design_;
  Indices columns_;

 private:
  // A_j'A (beta - base) for the columns of a block.
  virtual Panel pulls(Index first, Index count, const Block& image) const = 0;
  // Column i of the Gram matrix of the block that starts at `first`.
  virtual const double* block_gram(Index first, Index i) const = 0;
  virtual void add_product(const Indices& positions, const Block& values, Block& image) const = 0;

  void add_changes(const Changes& changes, Block& image) const {
    if (changes.position.empty()) return;
    Block values = Block::Zero(size_of(changes.position), kPanelWidth);
    changes.values.add_to(values);
    add_product(changes.position, values, image);
  }

  std::array<int, kBlock> rows_;
};

// Holds the Gram matrix of the working set, so that a sweep does not read X at all.
class GramSweeper final : public BlockSweeper {
 public:
  // The working set will never have more than `most` columns.
  GramSweeper(const Design& design, Index most) : BlockSweeper(design), most_(most) {}

  void revise(const Indices& kept, const Indices& added) override {
    const Index old = size_of(kept);
    if (old < size()) {
      for (Index j = 0; j < old; ++j) {
        for (Index i = 0; i < old; ++i) gram_(i, j) = gram_(kept[i], kept[j]);
      }
    }
    revise_columns(kept, added);
    reserve(old);
    constexpr Index kHeldEntries = 1 << 21;
    const Index width = std::clamp<Index>(kHeldEntries / design_.rows(), kPanelWidth, 2 * kBlock);
    Block fresh(design_.rows(), std::min(width, size() - old));
    for (Index first = old; first < size(); first += width) {
      const Index count = std::min(width, size() - first);
      design_.copy_columns(columns(first, count), fresh.leftCols(count));
      design_.cross(columns(0, first + count), fresh.leftCols(count),
                    gram_.block(0, first, first + count, count));
      gram_.block(first, 0, count, first) = gram_.block(0, first, first, count).transpose();
      design_.runtime().poll();
    }
  }

  bool images_are_gram_products() const override { return true; }
  Index image_rows() const override { return size() + 1; }
  double cost() const override { return static_cast<double>(size() * (12 * size() + 1500)); }

 private:
  void reserve(Index filled) {
    if (size() <= gram_.rows()) return;
    const Index capacity = std::min(most_, 2 * size());
    require_memory(static_cast<double>(capacity * capacity + gram_.size()), "The working set");
    Block larger(capacity, capacity);
    larger.topLeftCorner(filled, filled) = gram_.topLeftCorner(filled, filled);
    gram_.swap(larger);
  }

  Panel pulls(Index first, Index count, const Block& image) const override {
    return Panel(image.middleRows(first, count));
  }
  const double* block_gram(Index first, Index i) const override { return &gram_(first, first + i); }
  void add_product(const Indices& positions, const Block& values, Block& image) const override {
    const kernels::Columns moved{gram_.data(), gram_.rows(), size_of(positions), positions.data()};
    interpolasso::add_product(moved, as_is(values), 1, image, design_.runtime());
  }

  Index most_;
  Block gram_;
};

// Reads X in place, for working sets of many more columns than rows.
class DenseSweeper final : public BlockSweeper {
 public:
  explicit DenseSweeper(const Design& design) : BlockSweeper(design) {}

  void revise(const Indices& kept, const Indices& added) override {
    Index unchanged = 0;
    while (unchanged < size_of(kept) && kept[unchanged] == unchanged) ++unchanged;
    if (unchanged == size() && added.empty()) return;
    revise_columns(kept, added);
    grams_.conservativeResize(kBlock, size());
    Block block(design_.rows(), kBlock);
    for (Index first = unchanged / kBlock * kBlock; first < size(); first += kBlock) {
      const Index count = std::min(kBlock, size() - first);
      design_.copy_columns(columns(first, count), block.leftCols(count));
      auto gram = grams_.block(0, first, count, count);
      gram.setZero();
      add_cross(columns_of(block.leftCols(count)), block.leftCols(count), 1, gram,
                design_.runtime());
      design_.runtime().poll();
    }
  }

  Index image_rows() const override { return design_.rows() + 1; }
  double cost() const override { return static_cast<double>(size() * (24 * image_rows() + 1500)); }

 private:
  Panel pulls(Index first, Index count, const Block& image) const override {
    Block products(count, kPanelWidth);
    design_.cross(columns(first, count), image, products);
    return Panel(products);
  }
  const double* block_gram(Index first, Index i) const override { return &grams_(0, first + i); }
  void add_product(const Indices& positions, const Block& values, Block& image) const override {
    Indices moved;
    for (const Index j : positions) moved.push_back(columns_[j]);
    design_.add_product(moved, values, 1, image);
  }

  Block grams_;
};

}  // namespace interpolasso::lasso::sweeps

#endif  // INTERPOLASSO_LASSO_SWEEPS_BLOCK_SWEEPERS_H_
