#' Which vector kernels are in use
#'
#' The hot loops are compiled for several instruction sets, and the fastest that the processor has
#' is chosen when the package first needs it. To force a slower one, set the environment variable
#' `INTERPOLASSO_KERNELS` to its name before R starts. Results agree to rounding.
#'
#' @return One string: `"avx512"`, `"avx2"` or `"baseline"`. Arm and Windows use the baseline.
#' @examples
#' interpolasso_kernels()
#' @export
interpolasso_kernels <- function() active_kernels_cpp()
