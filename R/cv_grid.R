# The growth of an automatic grid, while the least held-out error lies at its end.

# `found` is a list with a `fit` and its `errors`, and extend(found, lambda) returns the same with
# more values of lambda. The user did not ask for those, so their failure must not cost the result.
grow_grid <- function(found, extend) {
  while (wants_longer_grid(found$fit, found$errors$cvm)) {
    longer <- tryCatch(
      extend(found, next_lambdas(found$fit$lambda)),
      interpolasso_convergence_error = identity, interpolasso_limit_error = identity
    )
    if (inherits(longer, "error")) {
      warning(warningCondition(class = "interpolasso_convergence_warning", paste0(
        "The least error lies at the end of the grid, lambda = ", format(min(found$fit$lambda)),
        ". The result stops there, since a smaller lambda failed: ", conditionMessage(longer)
      )))
      break
    }
    found <- longer
  }
  found
}

wants_longer_grid <- function(fit, cvm) {
  last <- length(cvm)
  cut <- fit$df[last] > (fit$settings$dfmax %||% Inf) || !is.null(fit$settings$pmax)
  which.min(cvm) == last && fit$lambda[last] > 0 && !cut
}

# The next factor of ten, at the grid's own spacing. 0 comes alone, since it costs most.
next_lambdas <- function(lambda) {
  smallest <- 1e-6 * lambda[1]
  last <- lambda[length(lambda)]
  step <- if (length(lambda) > 1) last / lambda[length(lambda) - 1] else 0.1
  count <- min(ceiling(-1 / log10(step) - 1e-6), 100)
  more <- last * min(step, 0.1^(1 / count))^seq_len(count)
  more <- more[more > 0.99 * smallest]
  if (length(more) > 0) more else 0
}
