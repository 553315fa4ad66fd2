// A single-precision copy of the working set, whose scaled columns A have the Gram matrix G = A'A.
// A change u of the coefficients is carried with an image that is linear in it, from which the
// products u'Gv follow without another pass over the copy.
#ifndef INTERPOLASSO_SOLVERS_COORDINATE_PACKED_H_
#define INTERPOLASSO_SOLVERS_COORDINATE_PACKED_H_

#include <array>

#include "interpolasso/linalg/lines.h"
#include "interpolasso/solvers/coordinate/order.h"

namespace interpolasso::lasso::coordinate {

using kernels::kPlaneVectors;
using kernels::Members;

inline const kernels::CoordinateTable& kernel() { return kernels::active().coordinate; }

struct Motion {
  Lines change, image;
};

// Where the coefficients are, the latest step, and the one before.
struct Motions {
  Motion position, step, previous;
};

// The products under G among the members of Motions, in their order.
struct Products {
  enum Member { kPosition, kStep, kPrevious };
  std::array<Line, kPlaneVectors * kPlaneVectors> entries;

  Eigen::Map<LineValues> operator()(Index i, Index k) {
    return values(entries[i * kPlaneVectors + k]);
  }
};

// The plain products of one part of each motion with another, over `rows` rows from `first` on.
inline Products multiply(const Motions& motions, Lines Motion::*left, Lines Motion::*right,
                         Index first, Index rows) {
  const auto parts = [&](Lines Motion::*part) {
    return std::array<const Line*, kPlaneVectors>{(motions.position.*part).data() + first,
                                                  (motions.step.*part).data() + first,
                                                  (motions.previous.*part).data() + first};
  };
  Products products{};
  kernel().products(rows, parts(left).data(), parts(right).data(), products.entries.data());
  return products;
}

// The columns of a group. The last group may be short.
inline Indices group_columns(const Indices& columns, Index group) {
  return {columns.begin() + group * kGroup,
          columns.begin() + std::min(size_of(columns), (group + 1) * kGroup)};
}

class Packed {
 public:
  virtual ~Packed() = default;

  // The copy becomes that of `columns`, each times its `scale`. They begin with those at the old
  // copy's increasing positions `kept`, whose scales have not changed. Zeros fill the last group.
  virtual void revise(const Indices& kept, const Indices& columns, const Vector& scale) = 0;

  virtual Index image_rows() const = 0;
  // G_kk, given what it is for least squares.
  virtual double square(Index /*k*/, double of_design) const { return of_design; }
  // The time of a step, in multiply-adds of a dense matrix product.
  virtual double cost() const = 0;

  // Two cycles, which move `position`. `step` comes as 0, and leaves as their whole move.
  virtual void take_step(kernels::Cycle& cycle, Order& order, Motion& position, Motion& step) = 0;
  // Adds the image of a change in some members of a group, whose first has factors[0].
  virtual void add_image(Index group, Members members, const Line* factors, Lines& image) const = 0;
  virtual Products products(const Motions& motions) const = 0;
  // May move the position's image into the objective's slopes, which changes no gradient.
  virtual void absorb(const kernels::Objective& /*objective*/, Lines& /*image*/) const {}
};

// A copy that keeps the rows, so that the image of u is Au.
class PackedRows : public Packed {
 public:
  void take_step(kernels::Cycle& cycle, Order& order, Motion& position, Motion& step) final {
    step.image = position.image;
    for (int half = 0; half < 2; ++half) {
      order.run(cycle, [&](Index group) { visit(cycle, group, position.image); });
    }
    kernel().mix(image_rows(), filled(1), position.image.data(), filled(-1), step.image.data());
  }

  Products products(const Motions& motions) const override {
    return multiply(motions, &Motion::image, &Motion::image, 0, image_rows());
  }

  // A step's image is a difference of two of the position's, which must not dwarf it.
  void absorb(const kernels::Objective& objective, Lines& image) const final {
    for (Index group = 0; group < objective.groups; ++group) {
      const GroupLines pull = cross_image(group, image);
      for (Index i = 0; i < kGroup; ++i) {
        kernels::Kinked& kinked = objective.kinked[group * kGroup + i];
        values(kinked.rising) -= values(pull[i]);
        values(kinked.falling) -= values(pull[i]);
      }
    }
    image.assign(image.size(), {});
  }

 private:
  virtual GroupLines cross_image(Index group, const Lines& image) const = 0;
  virtual void visit(kernels::Cycle& cycle, Index group, Lines& image) const = 0;
};

}  // namespace interpolasso::lasso::coordinate

#endif  // INTERPOLASSO_SOLVERS_COORDINATE_PACKED_H_
