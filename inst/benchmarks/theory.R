# State evolution, risk curves and simulations. No package offers these, so each peer is the plain R
# that a user would write.

sparse_error <- function(eps, m, a) {
  m <- c(0, m)
  zeroed <- pnorm(a - m) - pnorm(-a - m)
  error <- 1 + a^2 + (m^2 - a^2 - 1) * zeroed - (a - m) * dnorm(a + m) - (a + m) * dnorm(a - m)
  sum(c(1 - eps, eps) * error)
}

# The sparse model's risk at sigma = 1, by the closed forms under nested uniroot().
plain_risk <- function(gamma, eps, snr, lambda = 0) {
  value <- sqrt(snr / eps / gamma)
  alpha_for <- function(tau) {
    gap <- function(a) {
      m <- value / tau
      support <- 2 * (1 - eps) * pnorm(-a) + eps * (pnorm(m - a) + pnorm(-m - a))
      1 - gamma * support - lambda / (a * tau)
    }
    uniroot(gap, c(1e-6, 30), tol = 1e-10)$root
  }
  gap <- function(tau) 1 - 1 / tau^2 - gamma * sparse_error(eps, value / tau, alpha_for(tau))
  uniroot(gap, c(1, 30), tol = 1e-10)$root^2
}

plain_data <- function(n, p, eps, snr) {
  x <- matrix(rnorm(n * p, sd = 1 / sqrt(n)), n)
  theta <- sqrt(snr * n / p / eps) * (runif(p) < eps)
  list(x = x, y = drop(x %*% theta) + rnorm(n), theta = theta)
}

lars_end <- function(x, y, intercept = FALSE) {
  fit <- lars::lars(x, y, normalize = FALSE, intercept = intercept, use.Gram = FALSE)
  fit$beta[nrow(fit$beta), ]
}

# Deterministic results show the largest relative gap between ours and the peer's.
compare_values <- function(job, ours, peer, name, target = NA) {
  value <- ours()
  gap <- function(theirs) max(abs(theirs / value - 1))
  peers <- setNames(list(peer), name)
  compare(job, ours, peers, target, list(function(value) NA, gap))
}

# Simulations show the median relative distance from the theory, which is mostly sampling error.
distance_from <- function(theory) function(risk) median(abs(risk / theory - 1))

model <- sparse_model(eps = 0.01, snr = 2)
prior <- prior_sparse(0.01, 10)
ratios <- 10^seq(0.01, 2.2, length.out = 1000)
lambdas <- seq(0.01, 5, length.out = 1000)

compare_values(
  "risk_curve, 1000 ratios above 1", function() risk_curve(model, ratios)$risk,
  function() vapply(ratios, plain_risk, 0, 0.01, 2), "nested uniroot",
  target = 100
)
compare_values(
  "state_evolution, one point", function() state_evolution(prior, 0.5, 1, 1)$risk,
  function() plain_risk(2, 0.01, 2, 1), "nested uniroot"
)
compare_values(
  "state_evolution, 1000 lambdas", function() state_evolution(prior, 0.5, 1, lambdas)$risk,
  function() vapply(lambdas, function(lambda) plain_risk(2, 0.01, 2, lambda), 0), "nested uniroot"
)
compare_values(
  "optimal_lambda, one point", function() optimal_lambda(prior, 0.5)$risk,
  function() optimize(function(lambda) plain_risk(2, 0.01, 2, lambda), c(0, 9))$objective,
  "optimize"
)
compare_values(
  "turning_points", function() turning_points(model)$risk,
  function() {
    risk <- function(t) plain_risk(exp(t), 0.01, 2)
    grid <- seq(0.01, 12, length.out = 100)
    turns <- diff(sign(diff(vapply(grid, risk, 0))))
    vapply(which(turns != 0), FUN.VALUE = 0, function(i) {
      optimize(risk, grid[i + c(0, 2)], maximum = turns[i] < 0)$objective
    })
  }, "grid and optimize"
)
compare_values(
  "phase_transition, 1000 points", function() phase_transition(1 / ratios)$eps,
  function() {
    vapply(1 / ratios, FUN.VALUE = 0, function(delta) {
      optimize(interval = c(0, 5), maximum = TRUE, function(a) {
        error <- 2 * ((1 + a^2) * pnorm(-a) - a * dnorm(a))
        (delta - error) / (1 + a^2 - error)
      })$objective
    })
  }, "optimize"
)
compare("state_evolution_steps, 1000", function() state_evolution_steps(prior, 0.5, 1, 1, 1000))
empirical <- prior_discrete(rt(1e5, 3))
compare("state_evolution, a prior of 100000 values", function() state_evolution(empirical, 0.5))

for (size in list(c(50, 20), c(1000, 5000))) {
  compare(
    sprintf("simulate_data, %d x %d", size[1], size[2]),
    function() simulate_data(model, size[1], size[2]),
    list(rnorm = function() plain_data(size[1], size[2], 0.01, 2))
  )
}

simulation_peer <- function(ratios, reps, fit) {
  vapply(round(100 * ratios), FUN.VALUE = 0, function(p) {
    mean(replicate(reps, {
      data <- plain_data(100, p, 0.01, 2)
      1 + sum((fit(data$x, data$y) - data$theta)^2) / 100
    }))
  })
}

wide <- 10^seq(0.05, 2.2, length.out = 25)
compare(
  "simulate_risk, l2, n = 100, 25 ratios above 1, 2 runs each",
  function() simulate_risk(model, 100, wide, "l2", reps = 2, eigenvalue = FALSE)$risk,
  list("rnorm and solve" = function() {
    simulation_peer(wide, 2, function(x, y) crossprod(x, solve(tcrossprod(x), y)))
  }),
  accuracy = distance_from(risk_curve(model, wide, "l2")$risk)
)

if (available("lars")) {
  compare(
    "simulate_risk, Figure 2's setting, 25 ratios above 1, 3 runs each",
    function() simulate_risk(model, 100, wide, reps = 3)$risk,
    list("rnorm and lars" = function() simulation_peer(wide, 3, lars_end)),
    target = 50, accuracy = distance_from(risk_curve(model, wide)$risk)
  )
}

if (available("lars", "pls")) {
  x <- unclass(pls::gasoline$NIR)
  y <- pls::gasoline$octane
  widths <- round(10^seq(0.5, 2.6, length.out = 20))
  compare(
    "empirical_risk_curve, gasoline, 20 widths, 5 splits",
    function() empirical_risk_curve(x, y, widths, reps = 5),
    list(lars = function() {
      replicate(5, {
        rows <- sample(60, 45)
        vapply(widths, FUN.VALUE = 0, function(p) {
          residuals <- y - x[, 1:p] %*% lars_end(x[rows, 1:p], y[rows], intercept = TRUE)
          mean((residuals[-rows] - mean(residuals[rows]))^2)
        })
      })
    })
  )
}
