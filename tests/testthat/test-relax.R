problems <- withr::with_seed(1, family_problems())

test_that("a refit is the unpenalised fit on the active columns, within the limits", {
  for (problem in problems) {
    problem$upper.limits <- 0.4
    fit <- fit_problem(problem, relax = TRUE, nlambda = 6)
    s <- c(fit$lambda[2], 0.6 * fit$lambda[1], 2 * fit$lambda[1], 0.2 * fit$lambda[1])
    penalised <- oracle_solutions(fit, s = s)
    refits <- oracle_solutions(fit, s = s, gamma = 0)
    for (l in seq_along(s)) {
      inactive <- which(rowSums(penalised[[l]]$beta != 0) == 0)
      arguments <- c(list(refits[[l]], 0, exclude = inactive), problem)
      expect_lt(do.call(oracle_violation, arguments), 1e-7)
    }
    blend <- 0.25 * unlist(penalised) + 0.75 * unlist(refits)
    expect_equal(all_coefficients(fit, s = s, gamma = 0.25), unname(blend))
    expect_equal(coef(fit$relaxed), coef(fit, gamma = 0))
  }
})

test_that("`gamma` is checked, and several give a list", {
  fit <- lasso_path(hadamard, hadamard_y, relax = TRUE, lambda = c(2.5, 1))
  both <- predict(fit, hadamard, gamma = c(0, 0.5))
  expect_identical(both, list(`0.0` = fitted(fit, gamma = 0), `0.5` = fitted(fit, gamma = 0.5)))
  expect_coef(fit, c(10, 2.5, 1.5, 0), s = 1, gamma = 0.5)
  expect_identical(predict(fit, type = "nonzero", gamma = 0), list(s0 = 1L, s1 = 1:2))
  expect_refused(coef(fit, gamma = 2), "`gamma` must be at most 1")
  expect_refused(fitted(fit, gamma = 0:1), "`gamma` must be one number")
  expect_refused(coef(update(fit, relax = FALSE), gamma = 0), "`relax = TRUE`")
  expect_refused(coef(min_norm(hadamard, hadamard_y), gamma = 0), "`relax = TRUE`")
  expect_refused(coef(fit$relaxed, s = 0.1), "`gamma = 0`")
})

test_that("a solution without a refit is NA on the grid, and an error by name", {
  wide <- withr::with_seed(2, family_problems(20, 40))
  for (problem in wide[c("binomial", "multinomial", "efron", "gaussian")]) {
    fit <- fit_problem(problem, relax = TRUE, nlambda = 8, alpha = 0.3)
    lacking <- is.na(fit$relaxed$dev.ratio)
    expect_identical(lacking[c(1, 8)], c(FALSE, TRUE))
    expect_output(print(fit), paste(sum(lacking), "of 8 solutions have no unpenalised refit"))
    expect_warning(
      eta <- predict(fit, problem$x, gamma = 0.5),
      class = "interpolasso_refit_warning"
    )
    expect_identical(unname(apply(is.na(eta), length(dim(eta)), all)), lacking)
    expect_warning(expect_identical(is.na(deviance(fit, gamma = 0)), lacking), "relaxed fit is NA")
    expect_refused(coef(fit, s = fit$lambda[8], gamma = 0), "no relaxed fit at `s`")
    expect_refused(coef(fit, s = 0.9 * fit$lambda[8], gamma = 0.9), "outnumber the rows")
    expect_false(anyNA(predict(fit, problem$x)))
    withr::local_pdf(NULL)
    expect_warning(plot(fit, gamma = 0), class = "interpolasso_refit_warning")
    expect_silent(plot(fit$relaxed))
  }
})

test_that("glmnet's `maxp` limits the refits", {
  fit <- lasso_path(hadamard, hadamard_y, relax = TRUE, lambda = c(2.5, 1), maxp = 1, path = TRUE)
  expect_coef(fit, c(10, 3, 0, 0), s = 2.2, gamma = 0)
  expect_refused(coef(fit, s = 1, gamma = 0), "`maxp`")
  expect_refused(coef(fit, s = 1.1, gamma = 0), "`maxp`")
  expect_refused(lasso_path(hadamard, hadamard_y, maxp = 1), "`maxp` needs `relax = TRUE`")
  expect_refused(lasso_path(hadamard, hadamard_y, path = TRUE), "`path` needs `relax = TRUE`")
})
