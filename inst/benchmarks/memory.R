# The solver's memory on a wide design. It has a process to itself, because memory that an earlier
# job freed would be reused and not counted.

invisible(lasso_path(diag(2), 1:2))
data <- gaussian_regression(500, 50000)
measured <- measure_once(function() lasso_path(data$x, data$y))
record(
  sprintf("Default path, 500 x 50000, where X has %.0f MB", object.size(data$x) / 2^20),
  list(seconds = measured$seconds, accuracy = max(measured$value$kkt), memory = measured$memory)
)
