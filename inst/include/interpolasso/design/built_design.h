// A design that is exactly the given matrix, which it owns.
#ifndef INTERPOLASSO_DESIGN_BUILT_DESIGN_H_
#define INTERPOLASSO_DESIGN_BUILT_DESIGN_H_

#include <cmath>
#include <utility>

#include "interpolasso/design/design.h"

namespace interpolasso {

class BuiltDesign {
 public:
  BuiltDesign(Block values, Runtime& runtime)
      : values_(undivided(std::move(values))),
        matrix_(values_.data(), values_.rows(), values_.cols()),
        design(matrix_, {}, {}, runtime) {}
  BuiltDesign(const BuiltDesign&) = delete;
  BuiltDesign& operator=(const BuiltDesign&) = delete;

 private:
  // A raw design divides by the root of its number of rows.
  static Block undivided(Block values) {
    values *= std::sqrt(static_cast<double>(values.rows()));
    return values;
  }

  const Block values_;
  const DenseMatrix matrix_;

 public:
  const Design design;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_DESIGN_BUILT_DESIGN_H_
