for (name in names(solver_audits())) {
  test_that(paste("hard problems pass the audit on every kernel:", name), {
    skip_if_not_installed("Rglpk")
    skip_if_not_installed("MASS")
    faults_of <- solver_audits()[[name]]
    # The families' cases take the longest to check.
    small <- seq_len(if (name == "families") 3 * length(hard_families) else 120)
    rows <- if (name == "families") 20 else 80
    seeds <- 0
    for_each_kernel(function(variant) {
      expect_identical(audit(faults_of, seeds + small), character(), label = variant)
      expect_identical(audit(faults_of, seeds + 121:126, rows), character(), label = variant)
      seeds <<- seeds + 126
    })
  })
}

test_that("the cases that once failed pass on every kernel", {
  skip_if_not_installed("Rglpk")
  skip_if_not_installed("MASS")
  # Each is a list of x, y, lambda, the `settings` of lasso_path(), and the `route` to the fit.
  cases <- readRDS(test_path("fixtures", "regressions.rds"))
  fit_case <- function(x, y, lambda, settings, route) {
    data <- switch(route,
      stream = list(stream_of(x, y, 7, settings$weights)),
      fresh = list(x, y, weights = settings$weights),
      list(x, y, method = route)
    )
    fitter <- if (route %in% c("amp", "vamp")) amp else lasso_path
    do.call(fitter, c(data, list(lambda = lambda), settings[names(settings) != "weights"]))
  }
  for_each_kernel(function(variant) {
    for (name in names(cases)) {
      case <- cases[[name]]
      fit <- do.call(fit_case, case)
      faults <- solution_faults(as.matrix(fit$beta), fit$lambda, case$x, case$y, case$settings, fit)
      expect_null(faults, label = paste(name, "on", variant))
    }
  })
})

test_that("the audit at 0 tells the least penalty from other least-squares fits", {
  skip_if_not_installed("Rglpk")
  skip_if_not_installed("MASS")
  withr::local_seed(1)
  for (design in c("steps", "relu", "powers", "kernel")) {
    data <- draw_features(1, 30, function(t) feature_designs[[design]](t, 50))
    x <- data$x[, colSums(data$x) != 0]
    at_zero <- function(...) as.matrix(lasso_path(x, data$y, 0, ...)$beta)
    faults <- function(beta, ...) solution_faults(beta, 0, x, data$y, list(...))
    uneven <- runif(ncol(x), 0.1, 1)
    expect_null(faults(at_zero(penalty.factor = uneven), penalty.factor = uneven))
    expect_identical(faults(at_zero(alpha = 0), penalty.factor = uneven), "penalty at 0")
    expect_identical(faults(at_zero(), alpha = 0), "penalty at 0")
  }
})
