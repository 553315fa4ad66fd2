// No R header is included here, since R's macros clash with the system headers that Boost needs.
#include "big_matrix.h"

#include <boost/interprocess/file_mapping.hpp>
#include <boost/interprocess/mapped_region.hpp>
#include <boost/interprocess/shared_memory_object.hpp>
#include <limits>
#include <type_traits>
#include <utility>

#include "interpolasso/design/dense_matrix.h"
#include "interpolasso/design/narrow_matrix.h"
#include "interpolasso/support/errors.h"

namespace interpolasso::glue {
namespace {

namespace ipc = boost::interprocess;
using Regions = std::vector<ipc::mapped_region>;

// A back end that keeps its memory mapped.
template <typename Reader>
class Mapped final : public Reader {
 public:
  template <typename... Arguments>
  explicit Mapped(Regions regions, Arguments... arguments)
      : Reader(std::move(arguments)...), regions_(std::move(regions)) {}

 private:
  Regions regions_;
};

ipc::mapped_region map_source(const std::string& name, bool in_file) {
  try {
    if (in_file) return {ipc::file_mapping(name.c_str(), ipc::read_only), ipc::read_only};
    return {ipc::shared_memory_object(ipc::open_only, name.c_str(), ipc::read_only),
            ipc::read_only};
  } catch (const ipc::interprocess_exception& error) {
    if (in_file) {
      throw InputError("The backing file of the big.matrix, " + name +
                       ", cannot be read: " + error.what() + ".");
    }
    throw InputError(std::string("The shared memory of the big.matrix cannot be read: ") +
                     error.what() + ". Only a file-backed big.matrix outlasts its R session.");
  }
}

template <typename Value>
std::unique_ptr<Matrix> map_as(const BigLayout& layout, double missing) {
  const bool separated = layout.sources.size() > 1;
  const Index last_column = separated ? 0 : layout.first_column + layout.cols - 1;
  const Index needed = last_column * layout.stride + layout.first_row + layout.rows;
  Regions regions;
  for (const std::string& source : layout.sources) {
    regions.push_back(map_source(source, layout.in_file));
    if (static_cast<Index>(regions.back().get_size() / sizeof(Value)) < needed) {
      throw InputError("The data of the big.matrix, " + source + ", are shorter than described.");
    }
  }
  const auto column = [&](Index j) {
    return static_cast<const Value*>(regions[separated ? j : 0].get_address()) + layout.first_row +
           (separated ? 0 : (layout.first_column + j) * layout.stride);
  };
  if constexpr (std::is_same_v<Value, double>) {
    if (!separated) {
      const double* data = column(0);
      return std::make_unique<Mapped<DenseMatrix>>(std::move(regions), data, layout.rows,
                                                   layout.cols, layout.stride);
    }
  }
  std::vector<const Value*> columns(layout.cols);
  for (Index j = 0; j < layout.cols; ++j) columns[j] = column(j);
  return std::make_unique<Mapped<NarrowMatrix<Value>>>(std::move(regions), std::move(columns),
                                                       layout.rows, missing);
}

// bigmemory marks NA by what numeric_limits calls the minimum, for floats too.
template <typename Value>
std::unique_ptr<Matrix> map_with_na(const BigLayout& layout) {
  return map_as<Value>(layout, std::numeric_limits<Value>::min());
}

}  // namespace

std::unique_ptr<Matrix> map_big_matrix(const BigLayout& layout) {
  constexpr double kNoMarker = std::numeric_limits<double>::quiet_NaN();
  if (layout.type == "double") return map_as<double>(layout, kNoMarker);
  if (layout.type == "raw") return map_as<unsigned char>(layout, kNoMarker);
  if (layout.type == "float") return map_with_na<float>(layout);
  if (layout.type == "integer") return map_with_na<int>(layout);
  if (layout.type == "short") return map_with_na<short>(layout);
  if (layout.type == "char") return map_with_na<char>(layout);
  throw InputError("A big.matrix of type " + layout.type + " cannot be read.");
}

}  // namespace interpolasso::glue
