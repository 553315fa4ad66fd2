# Max-margin classifiers against general solvers. The error is how far a solver's margin falls
# short of the certified bound, relatively.

# Each peer returns the coefficients.
by_quadprog <- function(x, y) {
  z <- y * x
  ones <- rep(1, nrow(x))
  if (nrow(x) > ncol(x)) {
    return(quadprog::solve.QP(diag(ncol(x)), numeric(ncol(x)), t(z), ones)$solution)
  }
  crossprod(z, quadprog::solve.QP(tcrossprod(z), ones, diag(nrow(x)), 0 * ones)$solution)
}

by_e1071 <- function(x, y) {
  fit <- e1071::svm(
    x, factor(y),
    kernel = "linear", cost = 1e6, scale = FALSE, tolerance = 1e-8, fitted = FALSE
  )
  beta <- crossprod(fit$SV, fit$coefs)
  beta * sign(stats::cov(drop(x %*% beta), y))
}

by_glpk <- function(x, y) {
  p <- ncol(x)
  found <- Rglpk::Rglpk_solve_LP(rep(1, 2 * p), cbind(y * x, -y * x), rep(">=", nrow(x)), 0 * y + 1)
  found$solution[seq_len(p)] - found$solution[p + seq_len(p)]
}

compare_margin <- function(n, p, norm, intercept, peers, target) {
  x <- matrix(rnorm(n * p), n)
  y <- sign(x[, 1] + if (n < p) rlogis(n) else 0)
  sum <- crossprod(x, max_margin(x, y, norm, intercept)$dual * y)
  shortfall <- function(beta) {
    scores <- drop(x %*% beta)
    margin <- if (intercept) (min(scores[y > 0]) - max(scores[y < 0])) / 2 else min(y * scores)
    bound <- if (norm == "l1") max(abs(sum)) * sum(abs(beta)) else sqrt(sum(sum^2) * sum(beta^2))
    max(1 - margin / bound, 0)
  }
  compare(
    paste0("`max_margin`, ", norm, if (intercept) " with an intercept", ", ", n, " x ", p),
    ours = function() max_margin(x, y, norm, intercept)$beta,
    peers = lapply(peers, function(peer) function() peer(x, y)),
    target = target, accuracy = shortfall
  )
}

if (available("quadprog", "e1071", "Rglpk")) {
  for (size in list(c(500, 2500), c(50, 20), c(5000, 50))) {
    targets <- if (size[1] == 500) c(l2 = 3, l1 = 10) else c(l2 = NA, l1 = NA)
    compare_margin(size[1], size[2], "l2", FALSE, list(quadprog = by_quadprog), targets[["l2"]])
    compare_margin(size[1], size[2], "l2", TRUE, list(e1071 = by_e1071), targets[["l2"]])
    compare_margin(size[1], size[2], "l1", FALSE, list(Rglpk = by_glpk), targets[["l1"]])
  }

  columns <- rep(c(200, 400, 800), 10)
  one_replicate <- function(p) {
    x <- matrix(rnorm(200 * p), 200)
    by_quadprog(x, sign(x[, 1] + rlogis(200)))
  }
  compare(
    "`simulate_margin`, n = 200, 3 ratios, 10 replicates",
    ours = function() simulate_margin(200, c(1, 2, 4), reps = 10),
    peers = list("`rnorm` and quadprog" = function() lapply(columns, one_replicate))
  )
}

ratios <- 10^seq(-0.3, 2, length.out = 100)
compare("`separability_threshold`, 100 signals", function() separability_threshold(ratios))
compare("`margin_theory`, l2, 100 ratios", function() margin_theory(ratios, 1, "l2"))
compare("`margin_theory`, l1, 100 ratios", function() margin_theory(ratios, 1, "l1"))
