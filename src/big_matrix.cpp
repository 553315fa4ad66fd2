// No R header is included here, since R's macros clash with the system headers that Boost needs.
#include "big_matrix.h"

#include <boost/interprocess/file_mapping.hpp>
#include <boost/interprocess/mapped_region.hpp>
#include <boost/interprocess/shared_memory_object.hpp>
#include <limits>
#include <type_traits>
#include <utility>

#include "interpolasso/base/errors.h"
#include "interpolasso/design/dense_matrix.h"
#include "interpolasso/design/narrow_matrix.h"

namespace interpolasso::glue {

namespace ipc = boost::interprocess;

struct Mapping {
  ipc::mapped_region region;
};

namespace {

using Regions = std::vector<std::shared_ptr<const Mapping>>;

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
std::unique_ptr<Matrix> map_as(const BigLayout& layout, double missing, Mappings& mappings) {
  const bool separated = layout.sources.size() > 1;
  const Index last_column = separated ? 0 : layout.first_column + layout.cols - 1;
  const Index needed = last_column * layout.stride + layout.first_row + layout.rows;
  Regions regions;
  for (const std::string& source : layout.sources) {
    std::shared_ptr<const Mapping>& mapping = mappings[source];
    if (!mapping) mapping = std::make_shared<Mapping>(Mapping{map_source(source, layout.in_file)});
    regions.push_back(mapping);
    if (static_cast<Index>(mapping->region.get_size() / sizeof(Value)) < needed) {
      throw InputError("The data of the big.matrix, " + source + ", are shorter than described.");
    }
  }
  const auto column = [&](Index j) {
    return static_cast<const Value*>(regions[separated ? j : 0]->region.get_address()) +
           layout.first_row + (separated ? 0 : (layout.first_column + j) * layout.stride);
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
std::unique_ptr<Matrix> map_with_na(const BigLayout& layout, Mappings& mappings) {
  return map_as<Value>(layout, std::numeric_limits<Value>::min(), mappings);
}

}  // namespace

std::unique_ptr<Matrix> map_big_matrix(const BigLayout& layout, Mappings& mappings) {
  constexpr double kNoMarker = std::numeric_limits<double>::quiet_NaN();
  if (layout.type == "double") return map_as<double>(layout, kNoMarker, mappings);
  if (layout.type == "raw") return map_as<unsigned char>(layout, kNoMarker, mappings);
  if (layout.type == "float") return map_with_na<float>(layout, mappings);
  if (layout.type == "integer") return map_with_na<int>(layout, mappings);
  if (layout.type == "short") return map_with_na<short>(layout, mappings);
  if (layout.type == "char") return map_with_na<char>(layout, mappings);
  throw InputError("A big.matrix of type " + layout.type + " cannot be read.");
}

}  // namespace interpolasso::glue
