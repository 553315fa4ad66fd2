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
  size <- function(gradient) sqrt(sum(gradient^2 / replace(shares, shares == 0, 1)))
  own <- gradient(eta)
  moved <- gradient(eta + disturbance * (1 + abs(eta)) * sin(seq_along(eta)))
  # At lambda = 0, `kkt` is a share of the gradient's size.
  unit <- solution$lambda * least_yardstick(input, settings, standardize)
  violation <- solution$kkt * if (solution$lambda > 0) unit else size(own)
  !isTRUE(violation > size(moved - own) + disturbance * size(own))
}

# No column of unit variance has its violation measured against a smaller penalty factor.
least_yardstick <- function(input, settings, standardize) {
  factors <- penalty_factors(settings, input$p) %||% 1
  factors[is.infinite(factors)] <- 1
  widest <- if (standardize) 1 else max(column_spreads(input, seq_len(input$p)))
  min(factors[factors > 0]) / mean(factors) / widest
}
