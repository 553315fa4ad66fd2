// Reads a bigmemory matrix in place without linking to bigmemory, by mapping the backing file or
// the shared memory that its descriptor names.
#ifndef INTERPOLASSO_SRC_BIG_MATRIX_H_
#define INTERPOLASSO_SRC_BIG_MATRIX_H_

#include <map>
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

struct Mapping;

// The sources that are mapped so far, by name. All parts of one X share them, since a process may
// hold only some tens of thousands of maps.
using Mappings = std::map<std::string, std::shared_ptr<const Mapping>>;

std::unique_ptr<Matrix> map_big_matrix(const BigLayout& layout, Mappings& mappings);

}  // namespace interpolasso::glue

#endif  // INTERPOLASSO_SRC_BIG_MATRIX_H_
