# Times our calls beside their peers. run.R sources this file and then a topic script, which calls
# compare() once for each job.

benchmark <- new.env()
benchmark$rows <- list()
# CPU time suits a busy machine, but not jobs that use several threads.
benchmark$cpu_time <- FALSE

clock <- function() {
  if (benchmark$cpu_time) sum(proc.time()[1:2]) else as.double(Sys.time())
}

memory_status <- function(field, process = "self") {
  status <- readLines(file.path("/proc", process, "status"))
  line <- grep(paste0("^", field, ":"), status, value = TRUE)
  as.double(gsub("[^0-9]", "", line)) / 1024
}

# One call: its value, its seconds, and how far it raised the resident memory, in MB (Linux only).
measure_once <- function(call) {
  invisible(gc())
  on_linux <- file.access("/proc/self/clear_refs", 2) == 0
  if (on_linux) cat("5", file = "/proc/self/clear_refs")
  before <- if (on_linux) memory_status("VmRSS") else NA
  start <- clock()
  value <- call()
  seconds <- clock() - start
  memory <- if (on_linux) memory_status("VmHWM") - before else NA
  list(value = value, seconds = seconds, memory = memory)
}

# Mean seconds over enough calls in a row for the clock to resolve them.
measure_batch <- function(call, least = 0.03) {
  count <- 0
  start <- clock()
  while (clock() - start < least) {
    for (i in 0:count) call()
    count <- 2 * count + 1
  }
  (clock() - start) / count
}

# Each call is a function of no argument. They take turns for up to `rounds` rounds and the median
# counts, but a call stops once it has used `budget` seconds, so a slow one runs once. Returns for
# each what measure_once() does.
take_turns <- function(calls, rounds = 5, budget = 1) {
  first <- lapply(calls, measure_once)
  times <- vector("list", length(calls))
  spent <- vapply(first, `[[`, numeric(1), "seconds")
  for (round in seq_len(rounds)) {
    for (i in which(spent < budget)) {
      seconds <- measure_batch(calls[[i]])
      times[[i]] <- c(times[[i]], seconds)
      spent[i] <- spent[i] + seconds
    }
  }
  for (i in which(lengths(times) > 0)) first[[i]]$seconds <- stats::median(times[[i]])
  first
}

# Times `ours` and each of the named `peers` by take_turns(). `target` is the wanted ratio of the
# peer's time to ours, one for each peer. `accuracy` takes any call's value to a number or a string;
# a list gives ours and then each peer its own function. Returns our value.
compare <- function(job, ours, peers = list(), target = NA, accuracy = function(value) NA, ...) {
  results <- take_turns(c(list(ours), peers), ...)
  accuracy <- rep_len(c(accuracy), length(results))
  for (i in seq_along(results)) results[[i]]$accuracy <- accuracy[[i]](results[[i]]$value)
  target <- rep_len(target, max(length(peers), 1))
  if (length(peers) == 0) record(job, results[[1]])
  for (i in seq_along(peers)) {
    record(job, results[[1]], names(peers)[i], results[[i + 1]], target[i])
  }
  invisible(results[[1]]$value)
}

# Adds a row to the table. Call it directly for a figure measured elsewhere, such as in another
# process. `ours` and `theirs` are lists of `seconds` and, optionally, `accuracy` and `memory`.
record <- function(job, ours, peer = "none", theirs = list(seconds = NA), target = NA) {
  show <- function(value, unit = "") {
    if (is.null(value) || is.na(value)) {
      return("-")
    }
    paste0(if (is.numeric(value)) format(signif(value, 3), scientific = 1) else value, unit)
  }
  both <- function(field, digits) {
    shown <- lapply(list(ours[[field]], theirs[[field]]), function(value) {
      show(if (is.numeric(value)) digits(value) else value)
    })
    paste(shown, collapse = " / ")
  }
  ratio <- theirs$seconds / ours$seconds
  benchmark$rows[[length(benchmark$rows) + 1]] <- c(
    "Job" = job, "Peer" = peer, "Ours (s)" = show(ours$seconds), "Peer (s)" = show(theirs$seconds),
    "Ratio" = show(ratio, "x"),
    "Target" = paste0(show(target, "x"), if (isTRUE(ratio < target)) " (missed)"),
    "Error, ours / peer" = both("accuracy", function(value) signif(value, 2)),
    "Peak MB, ours / peer" = both("memory", function(value) max(round(value), 0))
  )
  invisible(ratio)
}

# Whether these packages are installed. Those that are not are named in the output.
available <- function(...) {
  missing <- Filter(function(name) !requireNamespace(name, quietly = TRUE), c(...))
  if (length(missing) > 0) cat("Skipped a job that needs ", toString(missing), ".\n\n", sep = "")
  length(missing) == 0
}

# Prints the rows so far as a Markdown table, and forgets them.
print_table <- function() {
  if (length(benchmark$rows) == 0) {
    return(invisible())
  }
  header <- names(benchmark$rows[[1]])
  for (row in c(list(header, rep("---", length(header))), benchmark$rows)) {
    cat("|", paste(gsub("|", "\\|", row, fixed = TRUE), collapse = " | "), "|\n")
  }
  cat("\n")
  benchmark$rows <- list()
}
