// Reads a bigmemory matrix in place without linking to bigmemory, by mapping the backing file or
// the shared memory that its descriptor names.
#ifndef INTERPOLASSO_SRC_BIG_MATRIX_H_
#define INTERPOLASSO_SRC_BIG_MATRIX_H_

#include <memory>
#include <string>
#include <vector>

#include "interpolasso/design/matrix.h"

namespace interpolasso::glue {

// A rectangle of a column-major array.
struct BigLayout {
  // One for the whole array, or one for each column.
  std::vector<std::string> sources;
  bool in_file;
  // As bigmemory's typeof() spells it.
  std::string type;
  Index stride, first_row, rows, first_column, cols;
};

std::unique_ptr<Matrix> map_big_matrix(const BigLayout& layout);

}  // namespace interpolasso::glue

#endif  // INTERPOLASSO_SRC_BIG_MATRIX_H_
