# One description of a figure, which draw_figure() gives to base graphics and ggplot_figure() to
# ggplot2. A class writes one function that returns a figure(), and its plot and autoplot methods
# hand that to one renderer each.
#
# Strings are drawn as they are. Axis labels may also be plotmath, such as quote(lambda).

# `...` are layers, drawn in order; a NULL is skipped. `log` is "", "x", "y" or "xy". `top` is a
# list of `at`, `labels` and optionally `title`, thinned to fit along the top edge.
figure <- function(..., xlab = "", ylab = "", main = NULL, log = "", reverse_x = FALSE,
                   xlim = NULL, ylim = NULL, top = NULL, legend_title = NULL, equal_units = FALSE) {
  list(
    layers = Filter(NROW, list(...)), xlab = xlab, ylab = ylab, main = main, log = log,
    reverse_x = reverse_x, xlim = xlim, ylim = ylim, top = top, legend_title = legend_title,
    equal_units = equal_units
  )
}

# Figures side by side, each headed by its `main`. They share colours, one legend, and the first
# one's `log` and `reverse_x`. ggplot2 also shares its `xlab` and ranges, and leaves out `top`.
figure_panels <- function(figures, columns = min(length(figures), 2)) {
  list(panels = figures, columns = columns)
}

# Rows of one `group` form one line. A group has one colour in every layer and an entry in the
# legend; with `legend = FALSE` groups only cycle through the palette. `colour` overrides both.
new_layer <- function(kind, columns, group = NULL, colour = NULL, legend = TRUE, dashed = FALSE) {
  if (any(lengths(columns) == 0)) {
    return(NULL)
  }
  layer <- data.frame(lapply(columns, as.vector))
  layer$group <- if (is.null(group)) "" else as.character(group)
  layer$colour <- if (is.null(colour)) NA_character_ else colour
  listed <- legend && !is.null(group)
  structure(layer, kind = kind, listed = listed, dashed = dashed)
}

layer_lines <- function(x, y, ...) new_layer("lines", list(x = x, y = y), ...)

layer_points <- function(x, y, ...) new_layer("points", list(x = x, y = y), ...)

layer_error_bars <- function(x, ymin, ymax, ...) {
  new_layer("error_bars", list(x = x, ymin = ymin, ymax = ymax), ...)
}

layer_bars <- function(xmin, xmax, height, base = 0, ...) {
  new_layer("bars", list(xmin = xmin, xmax = xmax, ymin = base, ymax = height), ...)
}

# The area between two curves.
layer_ribbon <- function(x, ymin, ymax, ...) {
  new_layer("ribbon", list(x = x, ymin = ymin, ymax = ymax), ...)
}

# Shades the whole height between xmin and xmax.
layer_bands <- function(xmin, xmax, colour = "#E6EEF5") {
  new_layer("bands", list(xmin = xmin, xmax = xmax), colour = colour)
}

# Text that starts at (x, y), or ends there.
layer_text <- function(x, y, label, ends = FALSE, legend = FALSE, ...) {
  columns <- list(x = x, y = y, label = as.character(label), hjust = if (ends) 1.15 else -0.15)
  new_layer("text", columns, legend = legend, ...)
}

layer_hlines <- function(y, label = "", colour = "grey40") {
  new_layer("hlines", list(y = y, label = label), colour = colour)
}

layer_vlines <- function(x, label = "", colour = "grey40") {
  new_layer("vlines", list(x = x, label = label), colour = colour)
}

# Okabe and Ito's colours, which colour-blind readers can tell apart.
figure_colours <- function(count = 7) {
  few <- c("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
  if (count <= length(few)) few[seq_len(count)] else grDevices::hcl.colors(count, "Dark 3")
}

axis_columns <- list(x = c("x", "xmin", "xmax"), y = c("y", "ymin", "ymax"))

is_log_axis <- function(panel, axis) grepl(axis, panel$log, fixed = TRUE)

drawable <- function(values, log) replace(values, !is.finite(values) | (log & values <= 0), NA)

# The values of the layers along one axis.
axis_values <- function(layers, axis) {
  values <- lapply(layers, function(layer) layer[intersect(names(layer), axis_columns[[axis]])])
  values <- as.double(unlist(values, use.names = FALSE))
  values[!is.na(values)]
}

resolve_layer <- function(layer, panel, key) {
  for (axis in names(axis_columns)) {
    for (column in intersect(names(layer), axis_columns[[axis]])) {
      layer[[column]] <- drawable(layer[[column]], is_log_axis(panel, axis))
    }
  }
  # An interval that reaches 0 on a log axis is drawn past the foot of all the others.
  if (attr(layer, "kind") == "error_bars") {
    layer$ymin[is.na(layer$ymin)] <- drawable(min(axis_values(list(layer), "y"), Inf) / 2, TRUE)
  }
  palette <- figure_colours()
  cycled <- palette[(match(layer$group, unique(layer$group)) - 1) %% length(palette) + 1]
  keyed <- unname(key[match(layer$group, names(key))])
  layer$colour <- ifelse(is.na(layer$colour), ifelse(is.na(keyed), cycled, keyed), layer$colour)
  layer
}

# What both renderers start from: `panels` whose layers have colours and only drawable values, and
# `key`, the legend's colours named by group.
resolve_figure <- function(figure, overrides) {
  panels <- if (is.null(figure$panels)) list(figure) else figure$panels
  listed <- listed_layers(panels)
  groups <- as.character(unlist(lapply(listed, `[[`, "group")))
  first <- !duplicated(groups)
  key <- as.character(unlist(lapply(listed, `[[`, "colour")))[first]
  key[is.na(key)] <- figure_colours(sum(is.na(key)))
  names(key) <- groups[first]
  overrides <- Filter(Negate(is.null), overrides)
  shared <- panels[[1]][c("log", "reverse_x")]
  panels <- lapply(panels, function(panel) {
    panel[names(shared)] <- shared
    # Among several panels, a title of its own is what tells one from the next.
    own <- if (length(panels) > 1) panel$main
    panel[names(overrides)] <- overrides
    if (is.character(own) && is.character(overrides$main)) {
      panel$main <- paste0(overrides$main, ": ", own)
    }
    panel$layers <- lapply(panel$layers, resolve_layer, panel, key)
    panel$layers <- lapply(panel$layers, place_labels, panel)
    panel
  })
  list(panels = panels, key = key, columns = figure$columns)
}

# A horizontal line's label goes under its right end, or under its left if that covers less.
place_labels <- function(layer, panel) {
  if (attr(layer, "kind") != "hlines") {
    return(layer)
  }
  share <- function(values, axis) {
    scale <- function(at) if (is_log_axis(panel, axis)) log(drawable(at, TRUE)) else at
    ends <- scale(axis_range(panel, axis))
    (scale(as.double(values)) - ends[1]) / diff(ends)
  }
  marks <- Filter(function(other) attr(other, "kind") %in% c("lines", "points"), panel$layers)
  x <- share(unlist(lapply(marks, `[[`, "x")), "x")
  y <- share(unlist(lapply(marks, `[[`, "y")), "y")
  layer$right <- vapply(share(layer$y, "y"), function(height) {
    under <- x[y < height - 0.015 & y > height - 0.08]
    sum(under > 0.8, na.rm = TRUE) <= sum(under < 0.2, na.rm = TRUE)
  }, NA)
  layer
}

listed_layers <- function(panels) {
  layers <- unlist(lapply(panels, `[[`, "layers"), recursive = FALSE)
  Filter(function(layer) attr(layer, "listed"), layers)
}

# For each group of the legend, whether some layer draws it in one of these ways.
key_has <- function(resolved, kinds, dashed = c(FALSE, TRUE)) {
  matches <- function(layer) attr(layer, "kind") %in% kinds && attr(layer, "dashed") %in% dashed
  layers <- Filter(matches, listed_layers(resolved$panels))
  names(resolved$key) %in% unlist(lapply(layers, `[[`, "group"))
}

top_ticks <- function(panel) {
  log <- is_log_axis(panel, "x")
  at <- drawable(panel$top$at, log)
  if (all(is.na(at))) {
    return(NULL)
  }
  position <- if (log) log10(at) else at
  wanted <- seq(min(position, na.rm = TRUE), max(position, na.rm = TRUE), length.out = 8)
  nearest <- unique(vapply(wanted, function(spot) which.min(abs(position - spot)), integer(1)))
  list(at = at[nearest], labels = as.character(panel$top$labels[nearest]))
}

log_ticks <- function(ends) grDevices::axisTicks(log10(sort(ends)), log = TRUE, nint = 6)

tick_labels <- function(at) {
  vapply(at, format, character(1), scientific = 1, digits = 7)
}

point_size <- function(layer) if (nrow(layer) > 150) 0.6 else 1

axis_range <- function(panel, axis) {
  given <- panel[[paste0(axis, "lim")]]
  values <- axis_values(panel$layers, axis)
  ends <- if (!is.null(given)) given else if (length(values) > 0) range(values) else c(1, 1)
  if (axis == "x" && panel$reverse_x) sort(ends, decreasing = TRUE) else ends
}
