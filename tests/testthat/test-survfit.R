skip_if_not_installed("survival")
survfit <- survival::survfit
Surv <- survival::Surv # nolint: object_name_linter. Formulas look it up by this name.
strata <- survival::strata

expect_same_curves <- function(found, expected) {
  fields <- c("time", "n.risk", "n.event", "surv", "cumhaz", "strata")
  testthat::expect_equal(unclass(found)[fields], unclass(expected)[fields], tolerance = 1e-6)
}

test_that("unpenalised curves are those of coxph, with strata, spells, weights and offsets", {
  data <- transform(
    survival::veteran,
    start = floor(time / 3), w = 0.5 + age %% 3, shift = diagtime / 50
  )
  new <- data[c(1, 20, 60), ]
  formulas <- c(
    Surv(time, status) ~ karno + celltype,
    Surv(time, status) ~ karno + age + offset(shift) + strata(celltype),
    Surv(start, time, status) ~ karno + age + strata(trt)
  )
  for (formula in formulas) {
    for (ties in c("efron", "breslow")) {
      fit <- lasso_path(formula, data, lambda = 0.1, weights = w, family = "cox", cox.ties = ties)
      reference <- survival::coxph(formula, data, weights = w, ties = ties, model = TRUE)
      for (rows in list(new, new[1, ], new[names(new) != "trt"])) {
        expected <- survfit(reference, newdata = rows, se.fit = FALSE)
        expect_same_curves(survfit(fit, s = 0, newdata = rows), expected)
      }
    }
  }
})

test_that("penalised curves are those of coxph at the same coefficients", {
  data <- survival::veteran
  x <- as.matrix(data[c("karno", "age", "diagtime")])
  y <- Surv(data$time, data$status)
  cv <- cv_lasso(x, y, foldid = rep_len(1:3, 137), nlambda = 10, family = "cox", relax = TRUE)
  reference <- function(beta, ...) {
    model <- survival::coxph(y ~ x, init = plain(beta), iter.max = 0, model = TRUE)
    survfit(model, se.fit = FALSE, ...)
  }
  expect_same_curves(survfit(cv), reference(coef(cv)))
  curves <- survfit(cv$glmnet.fit, s = c(1, 0.05), x = x, y = y, newx = x[1:2, ], stype = 1)
  for (k in 1:2) {
    beta <- coef(cv$glmnet.fit, s = c(1, 0.05)[k])
    expect_same_curves(curves[[k]], reference(beta, newdata = list(x = x[1:2, ]), stype = 1))
  }
  expect_output(print(curves[[1]]), "survfit\\(formula = cv\\$glmnet.fit")
})

test_that("a fit without data takes its own again, and rows of weight 0 count for nothing", {
  set.seed(1)
  problem <- with_weights_and_offset(family_problems()$spells)
  problem$weights[1:5] <- 0
  curve <- function(fit, ...) {
    survfit(fit, newx = problem$x[1:2, ], newoffset = 0:1, newstrata = c("m", "f"), ...)
  }
  fit <- fit_problem(problem, lambda = 0.05)
  expect_same_curves(curve(fit), curve(fit_problem(problem_rows(problem, 6:60), lambda = 0.05)))
  bare <- fit_problem(problem, lambda = 0.05, keep.data = FALSE)
  given <- problem[c("x", "y", "weights", "offset")]
  expect_same_curves(do.call(curve, c(list(bare), given)), curve(fit))
  expect_refused(curve(bare), "`x` and `y`")
  expect_refused(do.call(curve, c(list(bare), given[-3])), "`weights`")
  expect_refused(curve(fit, x = problem$x + 1), "`x` differs")
  expect_refused(curve(fit, se.fit = TRUE), "`se.fit`")
  expect_refused(curve(fit, conf.int = 0.9), "`conf.int`")
  expect_refused(survfit(fit, newx = problem$x[1, ], newoffset = 0, newstrata = "k"), "`newstrata`")
  expect_refused(survfit(fit, newx = problem$x[1, ]), "`newoffset`")
  expect_refused(survfit(lasso_path(hadamard, hadamard_y)), "\"cox\"")
})

test_that("`id` joins a subject's spells into one curve, as in coxph", {
  heart <- survival::heart
  new <- heart[heart$id %in% 3:4, ]
  spells <- Surv(start, stop, event) ~ age + transplant
  for (formula in c(spells, update(spells, . ~ . + strata(surgery)))) {
    fit <- lasso_path(formula, heart, family = "cox", lambda = 0)
    reference <- survival::coxph(formula, heart, model = TRUE)
    for (rows in list(new, new[1:2, ])) {
      expected <- survfit(reference, newdata = rows, id = id, se.fit = FALSE)
      expect_same_curves(survfit(fit, newdata = rows, id = id), expected)
    }
  }
  cv <- cv_lasso(formula, heart, family = "cox", foldid = id %% 3, nlambda = 3)
  expect_same_curves(
    survfit(cv, s = 0, newdata = new, id = id %/% 10),
    survfit(fit, newdata = new, id = rep(0, 4))
  )
  expect_refused(survfit(fit, id = 1), "`id` needs `newdata`")
  expect_refused(survfit(fit, newdata = new[names(new) != "stop"], id = id), "no column `stop`")
  fixed <- lasso_path(Surv(stop, event) ~ age, heart, family = "cox", lambda = 0)
  expect_refused(survfit(fixed, newdata = new, id = id), "`Surv(start, stop, status)`")
})
