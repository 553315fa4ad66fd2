# The hot kernels against R's BLAS, at the shapes that the solver uses. With OpenBLAS as that BLAS,
# the ratio is their rate as a share of OpenBLAS's.

Rcpp::cppFunction(
  depends = "interpolasso", plugins = "cpp17",
  includes = "#include <interpolasso/kernels/kernels.h>",
  "NumericMatrix kernel_product(NumericMatrix a, NumericMatrix b, bool cross) {
    const auto& kernels = interpolasso::kernels::active();
    NumericMatrix c(cross ? a.ncol() : a.nrow(), b.ncol());
    if (cross) {
      kernels.cross_wide(a.nrow(), {a.begin(), a.nrow(), a.ncol()}, {b.begin(), b.nrow(), b.ncol()},
                         1, c.begin(), c.nrow());
    } else {
      kernels.combine(a.nrow(), {a.begin(), a.nrow(), a.ncol()}, {b.begin(), 1, b.nrow(), b.ncol()},
                      1, c.begin(), c.nrow());
    }
    return c;
  }"
)
# R's default scans both matrices for missing values first.
options(matprod = "blas")

shapes <- list(
  "Pass over X, X'R" = c(1000, 5000, 8), "Narrow pass, X'r" = c(1000, 5000, 2),
  "Gram block, X'X" = c(1000, 800, 72), "Residuals, XB" = c(1000, 800, 8),
  "Tableau product, TG" = c(1000, 800, 72)
)
for (name in names(shapes)) {
  size <- shapes[[name]]
  cross <- grepl("'", name)
  a <- matrix(rnorm(size[1] * size[2]), size[1])
  b <- matrix(rnorm(size[2 - cross] * size[3]), ncol = size[3])
  blas <- function() if (cross) crossprod(a, b) else a %*% b
  compare(
    sprintf("%s, %d x %d by %d", name, size[1], size[2], size[3]),
    function() kernel_product(a, b, cross), list(BLAS = blas),
    accuracy = function(value) max(abs(value - blas()))
  )
}
