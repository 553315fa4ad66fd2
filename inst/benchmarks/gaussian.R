# Default paths against glmnet's: the elastic net and ridge, sparse and square designs, short grids.

path <- function(alpha, data, ...) against_glmnet(lasso_path, glmnet::glmnet, data, alpha, ...)

ratios <- tabulate_alphas(dense_designs(), c(0, 0.05, 0.2, 0.5, 0.95), path)

ratios <- c(ratios, tabulate_alphas(alphas = c(0.5, 1), measure = path, designs = list(
  "Sparse at 0.5%" = function() uniform_sparse(100000, 2000, 0.005),
  "Sparse at 2%" = function() uniform_sparse(60000, 700, 0.02),
  "One-hot, three factors" = function() one_hot(50000, c(250, 250, 250)),
  "One-hot, six factors" = function() one_hot(200000, c(800, 300, 50, 12, 7, 2)),
  "Word counts" = function() word_counts(5000, 30000),
  "Word counts" = function() word_counts(12000, 20000, words = 60),
  "Sparse at 1%" = function() uniform_sparse(3000, 15000, 0.01),
  "Sparse at 0.2%" = function() uniform_sparse(10000, 50000, 0.002)
)))

ratios <- c(ratios, tabulate_alphas(alphas = 1, measure = path, designs = list(
  "Independent" = function() equicorrelated(1000, 1100, 0),
  "Independent" = function() equicorrelated(1700, 1700, 0),
  "Independent" = function() equicorrelated(3200, 2400, 0),
  "Ten strong signals" = function() equicorrelated(4500, 1800, 0, signals = 10, snr = 20),
  "Equicorrelated 0.5" = function() equicorrelated(2500, 3000, 0.5),
  "Independent" = function() equicorrelated(5000, 5000, 0)
)))

for (size in list(c(200, 5000), c(700, 3000), c(6000, 500))) {
  data <- equicorrelated(size[1], size[2], 0)
  lengths <- c(5, 10, 20)
  found <- vapply(lengths, function(count) path(1, data, nlambda = count), double(4))
  ratios <- c(ratios, record_ratios("Independent", data, found, paste("nlambda =", lengths)))
}
print_table()
print_mean(ratios)
