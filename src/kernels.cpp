// The one place where the vector kernels are compiled.
#include <Rcpp/Lightest>

#include <string>
#include <vector>

#include "interpolasso/kernels/dispatch.h"

namespace kernels = interpolasso::kernels;

// [[Rcpp::export(rng = false)]]
std::vector<std::string> available_kernels_cpp() {
  std::vector<std::string> names;
  for (const kernels::Table& table : kernels::available()) names.emplace_back(table.name);
  return names;
}

// [[Rcpp::export(rng = false)]]
std::string active_kernels_cpp() { return kernels::active().name; }

// [[Rcpp::export(rng = false)]]
void use_kernels_cpp(int position) { kernels::active() = kernels::available().at(position - 1); }
