// The Gram matrix of the working set, as G = U + U'. U holds the blocks above the diagonal and half
// of each block on it, and the image of a change v is Uv. A cycle forth then needs only U'x, and
// the cycle back only U times the step, so the two together cost one product with G.
#ifndef INTERPOLASSO_SOLVERS_COORDINATE_PACKED_GRAM_H_
#define INTERPOLASSO_SOLVERS_COORDINATE_PACKED_GRAM_H_

#include <algorithm>
#include <vector>

#include "interpolasso/model/quadratic.h"
#include "interpolasso/solvers/coordinate/packed_dense.h"

namespace interpolasso::lasso::coordinate {

class PackedGram final : public Packed {
 public:
  explicit PackedGram(const Quadratic& quadratic) : quadratic_(quadratic) {}

  void revise(const Indices& kept, const Indices& columns, const Vector& scale) override {
    const Index size = size_of(columns), groups = ceil_divide(size, kGroup);
    require_memory(static_cast<double>(size * size) / 4, "The working set");
    if (size_of(kept) < size_) keep(kept);
    slabs_.resize(ceil_divide(size_of(kept), kGroup));
    while (size_of(slabs_) < groups) slabs_.push_back(empty_slab(size_of(slabs_)));
    const Index rows = quadratic_.y.size();
    const Index width =
        std::clamp(tuning::kAdmittedEntries / rows, tuning::kFewestAdmitted, tuning::kMostAdmitted);
    Block fresh(rows, std::min(width, size - size_of(kept))), products(size, fresh.cols());
    for (Index first = size_of(kept); first < size; first += width) {
      const Index count = std::min(width, size - first), end = first + count;
      quadratic_.copy_columns({columns.begin() + first, columns.begin() + end},
                              fresh.leftCols(count));
      quadratic_.cross({columns.begin(), columns.begin() + end}, fresh.leftCols(count),
                       products.topLeftCorner(end, count));
      for (Index j = first; j < end; ++j) {
        set_column(j, slabs_[j / kGroup], [&](Index i) {
          return static_cast<float>(products(i, j - first) * scale[i] * scale[j]);
        });
      }
      quadratic_.design.runtime().poll();
    }
    size_ = size;
  }

  Index image_rows() const override { return size_of(slabs_) * kGroup; }
  // Other quadratics weigh the rows, and may leave a column no curvature to divide by.
  double square(Index k, double /*of_design*/) const override {
    return std::max(2.0 * slabs_[k / kGroup](k, k % kGroup), 1 / rounding::kLargestFloat);
  }
  double cost() const override {
    return tuning::kSlabEntryCost * static_cast<double>(size_ * size_);
  }

  void take_step(kernels::Cycle& cycle, Order& order, Motion& position, Motion& step) override {
    pull_.resize(image_rows());
    moved_.resize(slabs_.size());
    if (order.is_shuffled()) {
      for (int half = 0; half < 2; ++half) go_shuffled(cycle, order, position, step);
    } else {
      go_forth(cycle, order, position);
      go_back(cycle, order, step);
    }
    kernel().mix(image_rows(), filled(1), step.image.data(), filled(1), position.image.data());
  }

  void add_image(Index group, Members members, const Line* factors, Lines& image) const override {
    kernel().add_slab(slabs_[group].rows(), slabs_[group].data(), members, factors, image.data());
  }

  Products products(const Motions& motions) const override {
    Products half = multiply(motions, &Motion::change, &Motion::image, 0, image_rows()), whole{};
    for (Index i = 0; i < kPlaneVectors; ++i) {
      for (Index k = 0; k < kPlaneVectors; ++k) whole(i, k) = half(i, k) + half(k, i);
    }
    return whole;
  }

 private:
  static Slab empty_slab(Index group) { return Slab::Zero((group + 1) * kGroup, kGroup); }

  // Stores G_ij = entry(i) for each i up to j.
  template <typename Entry>
  static void set_column(Index j, Slab& slab, const Entry& entry) {
    const Index member = j % kGroup, first = j - member;
    for (Index i = 0; i < first; ++i) slab(i, member) = entry(i);
    for (Index i = first; i <= j; ++i) slab(i, member) = slab(j, i - first) = entry(i) / 2;
  }

  // A new slab reads only old ones that are at least as late, so it can take its place at once.
  void keep(const Indices& kept) {
    for (Index group = 0; group * kGroup < size_of(kept); ++group) {
      Slab slab = empty_slab(group);
      for (Index j = group * kGroup; j < std::min(size_of(kept), slab.rows()); ++j) {
        const Slab& old = slabs_[kept[j] / kGroup];
        const Index member = kept[j] % kGroup, first = kept[j] - member;
        set_column(j, slab,
                   [&](Index i) { return old(kept[i], member) * (kept[i] < first ? 1.0F : 2.0F); });
      }
      slabs_[group].swap(slab);
    }
  }

  // Sets the group's pull to U'x, plus its rows of the position's image.
  void start_pull(Index group, const Motion& position) {
    const Slab& slab = slabs_[group];
    std::copy_n(&position.image[group * kGroup], kGroup, &pull_[group * kGroup]);
    kernel().cross_slab(slab.rows(), slab.data(), position.change.data(), &pull_[group * kGroup]);
  }

  void add_to_pull(Index group, const Motion& step) {
    kernel().mix(kGroup, one_, &step.image[group * kGroup], one_, &pull_[group * kGroup]);
  }

  Members visit(kernels::Cycle& cycle, Index group, Line* moves) {
    quadratic_.design.runtime().poll();
    return kernel().visit_dense(cycle, group, &slabs_[group](group * kGroup, 0),
                                &pull_[group * kGroup], moves);
  }

  void go_forth(kernels::Cycle& cycle, Order& order, const Motion& position) {
    order.run(cycle, [&](Index group) {
      start_pull(group, position);
      moved_[group] = visit(cycle, group, nullptr);
    });
  }

  // Only later groups have moved since a group's last visit, and the step's image holds them.
  void go_back(kernels::Cycle& cycle, Order& order, Motion& step) {
    order.run(cycle, [&](Index group) {
      add_to_pull(group, step);
      const Members moved = moved_[group] | visit(cycle, group, nullptr);
      add_image(group, moved, &step.change[group * kGroup], step.image);
    });
  }

  // In any other order a cycle needs both triangles.
  void go_shuffled(kernels::Cycle& cycle, Order& order, const Motion& position, Motion& step) {
    GroupLines moves;
    order.run(cycle, [&](Index group) {
      start_pull(group, position);
      add_to_pull(group, step);
      add_image(group, visit(cycle, group, moves.data()), moves.data(), step.image);
    });
  }

  const Quadratic& quadratic_;
  const Line one_ = filled(1);
  Index size_ = 0;
  // The columns of U that belong to each group, down to the diagonal.
  std::vector<Slab> slabs_;
  // Gx, as of each group's last visit.
  Lines pull_;
  std::vector<Members> moved_;
};

}  // namespace interpolasso::lasso::coordinate

#endif  // INTERPOLASSO_SOLVERS_COORDINATE_PACKED_GRAM_H_
