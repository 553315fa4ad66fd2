# Runs the benchmarks on the installed package and prints Markdown tables.
#
#   Rscript inst/benchmarks/run.R [--cpu] [topic ...]
#
# A topic is a script in this folder, and the default is all of them. Each runs in a new process
# with a one-thread BLAS. --cpu counts CPU time instead of elapsed time.

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
folder <- dirname(normalizePath(gsub("~+~", " ", script, fixed = TRUE)))
arguments <- commandArgs(trailingOnly = TRUE)
flags <- intersect(arguments, c("--cpu", "--child"))
topics <- setdiff(arguments, flags)
scripts <- sub("[.]R$", "", list.files(folder, "[.]R$"))
known <- scripts[!scripts %in% c("run", "harness") & !startsWith(scripts, "helper")]
if (!all(topics %in% known)) stop("The topics are: ", toString(known), call. = FALSE)

if ("--child" %in% flags) {
  library(interpolasso)
  options(interpolasso.threads = 1, interpolasso.progress = FALSE)
  for (file in list.files(folder, "^(harness|helper.*)[.]R$", full.names = TRUE)) source(file)
  benchmark$cpu_time <- "--cpu" %in% flags
  set.seed(1)
  cat("## ", topics, "\n\n", sep = "")
  tryCatch(source(file.path(folder, paste0(topics, ".R"))), finally = print_table())
} else {
  Sys.setenv(OMP_NUM_THREADS = 1, OPENBLAS_NUM_THREADS = 1, MKL_NUM_THREADS = 1)
  cat(R.version.string, ", BLAS ", basename(extSoftVersion()[["BLAS"]]), "\n\n", sep = "")
  failed <- Filter(x = if (length(topics) > 0) topics else known, function(topic) {
    command <- c(shQuote(file.path(folder, "run.R")), "--child", flags, topic)
    system2(file.path(R.home("bin"), "Rscript"), command) != 0
  })
  if (length(failed) > 0) stop("These topics failed: ", toString(failed), call. = FALSE)
}
