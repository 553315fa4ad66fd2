# The memory of a default path beyond X. Each job has a process to itself, because memory that an
# earlier one freed would be reused and not counted.

stopifnot(available("callr"))

record_memory <- function(name, data, alpha = 1, family = "gaussian",
                          harness = file.path(folder, "harness.R")) {
  file <- withr::local_tempfile()
  saveRDS(c(data, family = family), file, compress = FALSE)
  measured <- callr::r(args = list(file, alpha, harness), function(file, alpha, harness) {
    source(harness)
    data <- readRDS(file)
    fit <- function(x) interpolasso::lasso_path(x, data$y, data$family, alpha = alpha)
    interpolasso::lasso_path(diag(5), 1:5)
    found <- measure_once(function() fit(data$x))
    c(all = found$memory, result = utils::object.size(found$value$beta) / 2^20)
  })
  dense <- 8 * prod(dim(data$x)) / 2^20
  benchmark$rows[[length(benchmark$rows) + 1]] <- c(
    "Design" = job_name(family, name, data), "alpha" = alpha,
    "Dense X (MB)" = round(dense), "Peak (MB)" = round(measured[["all"]]),
    "Of that, the result" = round(measured[["result"]]),
    "Peak over dense X" = sprintf("%.2f", measured[["all"]] / dense)
  )
}

wide <- equicorrelated(2000, 10000, 0)
for (alpha in c(1, 0.5, 0.05, 0)) record_memory("Independent", wide, alpha)
record_memory("Independent", equicorrelated(500, 50000, 0))
record_memory("Independent", equicorrelated(20000, 700, 0))
record_memory("Independent", equicorrelated(5000, 2000, 0))
record_memory("Independent", equicorrelated(3000, 3000, 0))
record_memory("Sparse at 0.5%", uniform_sparse(100000, 2000, 0.005))
record_memory("Word counts", word_counts(5000, 30000))
for (family in c("binomial", "multinomial", "mgaussian", "cox")) {
  for (size in list(c(500, 30000), c(40000, 300))) {
    data <- with_outcome(equicorrelated(size[1], size[2], 0), family)
    record_memory("Independent", data, family = family)
  }
}
