# Independent jobs, in this process or on the workers of the user's future plan.

# How many workers the plan has, or 0 where the work stays here. Only a loaded future has a plan,
# unless the option or the variable that future reads on loading sets one.
plan_workers <- function() {
  preset <- !is.null(getOption("future.plan")) || nzchar(Sys.getenv("R_FUTURE_PLAN"))
  has_plan <- isNamespaceLoaded("future") || (preset && requireNamespace("future", quietly = TRUE))
  if (!has_plan || inherits(future::plan(), "sequential")) 0 else future::nbrOfWorkers()
}

# Seeds for `count` replicates, which follow set.seed(): whole numbers that a double holds exactly.
draw_seeds <- function(count) as.double(sample.int(2^50, count, replace = TRUE))

# Seeds R's own generator for a job. `kinds` is RNGkind() of the user's process, which a worker need
# not share. Its warnings about old kinds were given when the user chose them.
set_job_seed <- function(seed, kinds) {
  suppressWarnings(set.seed(seed %% .Machine$integer.max, kinds[1], kinds[2], kinds[3]))
}

# Evaluates `expr`, and then puts R's generator back as it was.
keeping_seed <- function(expr) {
  global <- globalenv()
  state <- global$.Random.seed
  if (!is.null(state)) on.exit(global[[".Random.seed"]] <- state)
  expr
}

# lapply(jobs, run, ...), on the plan's workers where there are any. `run` is a function of this
# package, so that no frame travels with it. future finds the globals of a user's function only
# where it is part of a job. Jobs that draw random numbers bring their own seeds.
map_jobs <- function(jobs, run, ...) {
  if (plan_workers() == 0) {
    return(lapply(jobs, run, ...))
  }
  if (!requireNamespace("future.apply", quietly = TRUE)) {
    abort("worker", "Running on a future plan needs the package future.apply. Please install it.")
  }
  # The data have to reach the workers, whatever their size, unless the user has set a limit.
  old <- options(future.globals.maxSize = getOption("future.globals.maxSize", Inf))
  on.exit(options(old))
  withCallingHandlers(
    keeping_seed(future.apply::future_lapply(jobs, run, ..., future.seed = NULL)),
    warning = function(warning) {
      # The error that this announces follows at once.
      announces <- grepl("Canceling all iterations", conditionMessage(warning))
      if (announces) invokeRestart("muffleWarning")
    },
    error = function(error) {
      if (inherits(error, "interpolasso_error")) {
        return()
      }
      abort("worker", "A worker of the future plan failed: ", conditionMessage(error))
    }
  )
}

# Runs `jobs`, a list of vectors, through run(jobs, ..., progress), which returns a matrix with a
# column for each. They are dealt to the plan's workers in turn, since their cost grows along a
# series. Each share repeats the user's `functions`, for future to find their globals.
deal_jobs <- function(jobs, run, ..., label, functions = NULL) {
  workers <- plan_workers()
  if (workers == 0) {
    return(run(jobs, ..., progress = progress_reporter(label)))
  }
  places <- seq_along(jobs[[1]])
  places <- split(places, (places - 1) %% min(workers, 1e6))
  shares <- lapply(places, function(place) c(lapply(jobs, `[`, place), functions))
  do.call(cbind, map_jobs(shares, run, ...))[, order(unlist(places)), drop = FALSE]
}
