# A function of the fraction done, for C++ or R loops to call, or NULL where no bar is wanted. The
# bar closes when the frame `envir` exits, and cli shows it only once the work has proved long.
progress_reporter <- function(label, envir = parent.frame()) {
  wanted <- interactive() && !isTRUE(getOption("knitr.in.progress"))
  if (!isTRUE(getOption("interpolasso.progress", wanted))) {
    return(NULL)
  }
  force(envir)
  steps <- 1000
  bar <- NULL
  function(fraction) {
    if (is.null(bar)) {
      bar <<- cli::cli_progress_bar(
        label,
        total = steps, current = FALSE, auto_terminate = FALSE, .envir = envir
      )
    }
    cli::cli_progress_update(id = bar, set = floor(steps * fraction), .envir = envir)
  }
}
