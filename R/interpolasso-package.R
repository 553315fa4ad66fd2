#' @keywords internal
#' @useDynLib interpolasso, .registration = TRUE
#' @importFrom Rcpp sourceCpp
"_PACKAGE"
