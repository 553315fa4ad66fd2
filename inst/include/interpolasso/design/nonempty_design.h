// The Design of a sparse X without its empty columns, so that they cost nothing.
#ifndef INTERPOLASSO_DESIGN_NONEMPTY_DESIGN_H_
#define INTERPOLASSO_DESIGN_NONEMPTY_DESIGN_H_

#include <optional>
#include <stdexcept>
#include <utility>

#include "interpolasso/design/column_subset.h"
#include "interpolasso/design/design.h"

namespace interpolasso {

class NonemptyDesign {
 public:
  NonemptyDesign(const Matrix& x, Scaling scaling, const Vector& weights, Runtime& runtime)
      : whole_(x),
        subset_(without_empty_columns(x, runtime)),
        design_(make_design(scaling, weights, runtime)) {}
  NonemptyDesign(const NonemptyDesign&) = delete;
  NonemptyDesign& operator=(const NonemptyDesign&) = delete;

  // The columns of X that the design has.
  const Matrix& matrix() const { return subset_ ? *subset_ : whole_; }
  const Design& design() const { return design_; }

  // Takes a value for each of the design's columns to one for each of X's.
  Vector spread(const Vector& values) const {
    if (!subset_) return values;
    return to_dense({subset_->columns(), {values.data(), values.data() + values.size()}},
                    whole_.cols());
  }

 private:
  static std::optional<ColumnSubset> without_empty_columns(const Matrix& x, Runtime& runtime) {
    if (x.stored() >= static_cast<double>(x.rows() * x.cols())) return std::nullopt;
    Indices columns = nonempty_columns(x);
    if (columns.empty()) columns.push_back(0);
    if (size_of(columns) == x.cols() || !runtime.log().chooses("nonempty_columns")) {
      return std::nullopt;
    }
    return ColumnSubset(x, std::move(columns));
  }

  Design make_design(Scaling scaling, const Vector& weights, Runtime& runtime) const {
    if (!subset_) return {whole_, scaling, weights, runtime};
    try {
      return {*subset_, scaling, weights, runtime};
    } catch (const std::logic_error&) {
      // The whole is refused too, and there the message gives the column's true number.
      const Design whole(whole_, scaling, weights, runtime);
      throw;
    }
  }

  const Matrix& whole_;
  std::optional<ColumnSubset> subset_;
  Design design_;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_DESIGN_NONEMPTY_DESIGN_H_
