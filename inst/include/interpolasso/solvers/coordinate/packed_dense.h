// The dense columns A of a working set that is too wide for its Gram matrix. The members of a group
// see each other's moves through their own block of G, and the rest see them through one product.
#ifndef INTERPOLASSO_SOLVERS_COORDINATE_PACKED_DENSE_H_
#define INTERPOLASSO_SOLVERS_COORDINATE_PACKED_DENSE_H_

#include <vector>

#include "interpolasso/base/memory.h"
#include "interpolasso/design/design.h"
#include "interpolasso/solvers/coordinate/packed.h"

namespace interpolasso::lasso::coordinate {

class PackedDense final : public PackedRows {
 public:
  explicit PackedDense(const Design& design) : design_(design) {}

  void revise(const Indices& kept, const Indices& columns, const Vector& scale) override {
    Index unchanged = 0;
    while (unchanged < size_of(kept) && kept[unchanged] == unchanged) ++unchanged;
    slabs_.resize(ceil_divide(size_of(columns), kGroup));
    require_memory(static_cast<double>(size_of(columns) * image_rows()) / 2, "The working set");
    for (Index group = unchanged / kGroup; group < size_of(slabs_); ++group) {
      const Indices members = group_columns(columns, group);
      const Index count = size_of(members);
      Block block(design_.rows(), count);
      design_.copy_columns(members, block);
      block *= scale.segment(group * kGroup, count).asDiagonal();
      Slab& slab = slabs_[group];
      slab.setZero(image_rows() + kGroup, kGroup);
      slab.topLeftCorner(design_.rows(), count) = block.cast<float>();
      slab.block(image_rows(), 0, count, count) =
          (cross(block, block, design_.runtime()) / 2).cast<float>();
      design_.runtime().poll();
    }
  }

  Index image_rows() const override { return round_up(design_.rows(), kGroup); }
  double cost() const override {
    return tuning::kSlabEntryCost *
           static_cast<double>(4 * size_of(slabs_) * kGroup * image_rows());
  }

  void add_image(Index group, Members members, const Line* factors, Lines& image) const override {
    kernel().add_slab(image_rows(), slabs_[group].data(), members, factors, image.data());
  }

 private:
  GroupLines cross_image(Index group, const Lines& image) const override {
    GroupLines pull{};
    kernel().cross_slab(image_rows(), slabs_[group].data(), image.data(), pull.data());
    return pull;
  }

  void visit(kernels::Cycle& cycle, Index group, Lines& image) const override {
    const Slab& slab = slabs_[group];
    GroupLines pull = cross_image(group, image), moves;
    const Members moved =
        kernel().visit_dense(cycle, group, &slab(image_rows(), 0), pull.data(), moves.data());
    add_image(group, moved, moves.data(), image);
    design_.runtime().poll();
  }

  const Design& design_;
  // Each has the columns of a group, and below them half of its block of G.
  std::vector<Slab> slabs_;
};

}  // namespace interpolasso::lasso::coordinate

#endif  // INTERPOLASSO_SOLVERS_COORDINATE_PACKED_DENSE_H_
