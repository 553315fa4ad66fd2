# The last check of a family's path. The core lets `kkt` exceed `tol` by a rounding level that it
# takes from the loss's curvature, which is of no worth if the loss's functions disagree. So the
# largest such violation is held against what the gradient really does when eta is disturbed.

# Far above rounding error, and far below any real change.
disturbance <- 1e-6

check_certificate <- function(path, input, settings, standardize) {
  excused <- which(path$kkt > settings$tol)
  positive <- excused[path$lambda[excused] > 0]
  largest <- positive[which.max((path$kkt * path$lambda)[positive])]
  for (at in c(largest, setdiff(excused, positive))) {
    if (is_rounding_error(select_solutions(path, at), input, settings, standardize)) next
    abort(
      "convergence", "The fit at lambda = ", format(path$lambda[at]), " fails its certificate, ",
      "with `kkt` = ", format(path$kkt[at], digits = 3), ".",
      if (!is.null(input$family[["own"]])) " Check that the functions of `family` agree."
    )
  }
  path
}

is_rounding_error <- function(solution, input, settings, standardize) {
  eta <- linear_predictors(input, path_solutions(solution, input), input$x, input$offset)
  eta <- matrix(eta, input$n)
  shares <- row_shares(input)
  gradient <- function(eta) loss_at(eta, input, input$family, gradients = TRUE)$gradient
  # norm() does not overflow where a sum of squares would.
  size <- function(gradient) norm(cbind(gradient / sqrt(replace(shares, shares == 0, 1))), "F")
  own <- gradient(eta)
  moved <- gradient(eta + disturbance * (1 + abs(eta)) * sin(seq_along(eta)))
  # The least violation for a column of size 1. At lambda = 0, `kkt` is a share of the gradient.
  unit <- solution$lambda * least_factor(settings, input$p) / widest_column(input, standardize)
  violation <- solution$kkt * if (solution$lambda > 0) unit else size(own)
  !isTRUE(violation > size(moved - own) + disturbance * size(own))
}

least_factor <- function(settings, p) {
  factors <- penalty_factors(settings, p) %||% 1
  factors[is.infinite(factors)] <- 1
  min(factors[factors > 0]) / mean(factors)
}

# About the largest root mean square of a column, as the solver centres and scales it.
widest_column <- function(input, standardize) {
  spreads <- column_spreads(input, seq_len(input$p))
  scales <- ifelse(standardize & spreads > 0, spreads, 1)
  widest <- max(spreads / scales)
  if (input$intercept) {
    return(widest)
  }
  # Their means count too. Unequal multiples keep those from cancelling in the sum.
  sums <- call_core(scores_cpp(input$x, 0, cbind((2 + sin(seq_len(input$p))) / scales), NULL))
  max(widest, sqrt(sum(row_shares(input) * sums^2)))
}
