# One function for each kind of case. make.R supplies the tables and the models.
# Fits are made from the written CSV files; a failed cross-check stops the run.
suppressMessages({ library(MASS); library(gnm); library(jsonlite) })
set.seed(1)
cases <- list()

# ---- Tables ----

dataset <- function(name, package) get(data(list = name, package = package, envir = environment()))

write_rows <- function(name, d) {
  write.csv(d, sprintf("../../data/%s.csv", name), row.names = FALSE, quote = FALSE, fileEncoding = "UTF-8")
}

# `...` gives the new name and level labels of each dimension of the array x.
# A plain vector of counts is taken to be in CSV order (last variable fastest).
write_table <- function(name, x, ..., extra = list()) {
  labels <- list(...)
  flat <- function(a) if (is.null(dim(a))) a else { stopifnot(dim(a) == lengths(labels)); c(aperm(a)) }
  d <- rev(expand.grid(rev(labels)))
  for (v in names(extra)) d[[v]] <- flat(extra[[v]])
  write_rows(name, cbind(d, count = flat(x)))
}

read_table <- function(name) {
  d <- read.csv(sprintf("../../data/%s.csv", name))
  d[] <- lapply(d, function(v) if (is.character(v)) factor(v, unique(v)) else v)
  d
}

factors <- function(d) names(Filter(is.factor, d))
as_array <- function(d, vars = factors(d), value = d$count) tapply(value, d[vars], sum)

# "a:b c" becomes list(c("a", "b"), "c"); a number k gives every k-way margin.
parse_terms <- function(spec, d) {
  if (is.numeric(spec)) return(combn(factors(d), spec, simplify = FALSE))
  terms <- strsplit(strsplit(spec, " +")[[1]], ":")
  stopifnot(unlist(terms) %in% names(d))
  lapply(terms, function(t) intersect(names(d), t))
}
spell <- function(terms) paste(sapply(terms, paste, collapse = ":"), collapse = " ")
lists <- function(terms) lapply(unname(terms), I)

add <- function(table, kind, ...) {
  k <- sum(vapply(cases, function(x) x$table == table && x$kind == kind, NA)) + 1
  case <- list(id = sprintf("%s.%s.%02d", table, kind, k), table = table, kind = kind, ...)
  cases[[length(cases) + 1]] <<- Filter(Negate(is.null), case)
}

# jsonlite stops at 15 digits, so numbers are formatted here.
exact <- function(x) {
  if (is.list(x)) return(lapply(x, exact))
  if (!is.double(x)) return(x)
  if (is.matrix(x)) return(lapply(seq_len(nrow(x)), function(r) exact(x[r, ])))
  text <- paste(ifelse(is.finite(x), sprintf("%.17g", x), "null"), collapse = ",")
  structure(if (length(x) == 1) text else sprintf("[%s]", text), class = "json")
}

write_cases <- function() {
  json <- vapply(exact(cases), toJSON, "", auto_unbox = TRUE, json_verbatim = TRUE, na = "null")
  writeLines(c("[", paste(json, collapse = ",\n"), "]"), "cases.json")
  print(table(sapply(cases, `[[`, "kind")))
}

# ---- Shared fitting ----

agree <- function(a, b, tol = 1e-8) stopifnot(length(a) == length(b), abs(a - b) <= tol * (1 + abs(b)))
tail_p <- function(x, df) if (df > 0) pchisq(x, df, lower.tail = FALSE) else NA
unit_deviance <- function(y, m) pmax(0, 2 * (ifelse(y > 0, y * log(y / m), 0) - (y - m)))

model_formula <- function(d, terms, response = NULL) {
  labels <- c(intersect(names(d), unlist(terms)), vapply(terms, paste, "", collapse = "*"))
  reformulate(if (length(labels)) labels else "1", response)
}

design <- function(d, terms, coding = "contr.treatment") {
  used <- intersect(factors(d), unlist(terms))
  model.matrix(model_formula(d, terms), d, if (length(used)) sapply(used, function(v) coding, simplify = FALSE))
}

# Poisson fit on the cells in `keep`. Aliased columns are removed beforehand,
# because at this epsilon glm.fit no longer detects them.
poisson_fit <- function(x, y, keep = y >= 0, exposure = rep(1, length(y))) {
  x <- x[keep, , drop = FALSE]
  q <- qr(x)
  x <- x[, sort(q$pivot[seq_len(q$rank)]), drop = FALSE]
  run <- function(start) suppressWarnings(glm.fit(x, y[keep], start = start, offset = log(exposure[keep]),
    family = poisson(), control = glm.control(epsilon = 1e-12, maxit = 100)))
  fit <- run(run(NULL)$coefficients)
  m <- unname(fit$fitted.values)
  agree(crossprod(x, m), crossprod(x, y[keep]))
  stopifnot(m > 1e-10)  # otherwise this is a boundary case
  cov <- solve(crossprod(x, m * x))
  spread <- function(v) replace(numeric(length(y)), keep, v)
  list(fitted = spread(m), df = sum(keep) - q$rank, beta = fit$coefficients, cov = cov,
       leverage = spread(m * rowSums((x %*% cov) * x)))
}

ipf <- function(d, margins, start) {
  fit <- suppressWarnings(loglin(as_array(d), margins, start = as_array(d, value = start),
                                 fit = TRUE, eps = 1e-12, iter = 5000, print = FALSE))
  c(aperm(fit$fit))
}

# `spare` is the number of parameters saved on the saturated model, where zeros make that differ from the df.
fit_statistics <- function(y, m, df, spare = df) {
  if (df == 0) { agree(m, y); m <- y }
  g2 <- sum(unit_deviance(y, m))
  list(n = sum(y), g2 = g2, x2 = sum(((y - m)^2 / m)[m > 0]), df = df, p_value = tail_p(g2, df),
       aic = g2 - 2 * spare, bic = g2 - spare * log(sum(y)),
       dissimilarity = sum(abs(y - m)) / (2 * sum(y)), fitted = m)
}

# One record for each coefficient; sum-to-zero coding also lists the implied last levels.
coefficient_list <- function(d, terms, beta, cov, coding = "contr.treatment", intercept = TRUE) {
  assign <- attr(design(d, terms), "assign")
  if (!intercept) assign <- assign[-1]
  stopifnot(length(assign) == length(beta))
  labels <- strsplit(c("", labels(terms(model_formula(d, terms)))), ":")
  unlist(lapply(unique(assign), function(a) {
    vars <- labels[[a + 1]]
    maps <- lapply(d[vars], function(v) {
      if (!is.factor(v)) matrix(1, dimnames = list(NA))
      else if (coding == "contr.sum") contr.sum(levels(v))
      else contr.treatment(levels(v))[-1, , drop = FALSE]
    })
    map <- Reduce(kronecker, rev(maps), matrix(1))
    grid <- as.matrix(expand.grid(lapply(maps, rownames)))
    i <- assign == a
    lapply(seq_len(nrow(map)), function(r) list(
      term = I(vars), levels = I(if (a) unname(grid[r, ]) else character()),
      estimate = sum(map[r, ] * beta[i]), se = sqrt(c(map[r, ] %*% cov[i, i] %*% map[r, ]))))
  }), recursive = FALSE)
}

possible_cells <- function(d, zeros) {
  hit <- function(z) Reduce(`&`, Map(function(v, level) d[[v]] == level, names(z), z))
  keep <- !Reduce(`|`, lapply(zeros, hit), logical(nrow(d)))
  stopifnot(d$count[!keep] == 0)
  keep
}

# ---- Hierarchical models ----

fit_margins <- function(d, margins, zeros = NULL, exposure = NULL, coding = "contr.treatment") {
  e <- if (is.null(exposure)) rep(1, nrow(d)) else d[[exposure]]
  keep <- possible_cells(d, zeros) & e > 0
  fit <- poisson_fit(design(d, margins, coding), d$count, keep, e)
  if (length(margins)) agree(ipf(d, margins, e * keep), fit$fitted)
  fit
}

hierarchical <- function(table, specs, detail = FALSE, zeros = NULL, exposure = NULL) for (spec in specs) {
  d <- read_table(table); y <- d$count
  margins <- parse_terms(spec, d)
  fit <- fit_margins(d, margins, zeros, exposure); m <- fit$fitted
  out <- fit_statistics(y, m, fit$df)
  if (detail && fit$df > 0) {
    free <- 1 - fit$leverage
    pearson <- (y - m) / sqrt(m)
    out$residuals <- lapply(list(pearson = pearson, deviance = sign(y - m) * sqrt(unit_deviance(y, m)),
      adjusted = pearson / sqrt(ifelse(free > 1e-8, free, NA))), replace, m == 0, NA)
  }
  if (detail && length(fit$beta) == ncol(design(d, margins)))
    out$coefficients <- lapply(c(reference = "contr.treatment", sum = "contr.sum"), function(coding) {
      f <- fit_margins(d, margins, zeros, exposure, coding)
      coefficient_list(d, margins, f$beta, f$cov, coding)
    })
  add(table, "hierarchical", margins = lists(margins), structural_zeros = zeros, exposure = exposure, expected = out)
}

within_term <- function(a, b) length(a) < length(b) && all(a %in% b)
maximal <- function(terms) Filter(function(a) !any(vapply(terms, within_term, NA, a = a)), terms)

# Every hierarchical model that has all main effects: 9 for three variables, 114 for four.
all_models <- function(table) {
  vars <- factors(read_table(table))
  models <- list(as.list(vars))
  for (k in 2:length(vars)) for (term in combn(vars, k, simplify = FALSE)) {
    ready <- Filter(function(m) all(combn(term, k - 1, simplify = FALSE) %in% m), models)
    models <- c(models, lapply(ready, c, list(term)))
  }
  stopifnot(length(models) == c(1, 2, 9, 114)[length(vars)])
  sapply(models, function(m) spell(maximal(m)))
}

# ---- Square and ordinal tables (variables: row, column, then any layer) ----

fit_named <- function(d, model) {
  r <- d[[1]]; s <- d[[2]]; i <- as.integer(r); j <- as.integer(s); y <- d$count
  if (model %in% c("rc1", "unidiff")) return(fit_multiplicative(d, model))
  diagonal <- factor(ifelse(i == j, i, 0))
  pair <- factor(paste(pmin(i, j), pmax(i, j)))
  corner <- sapply(list(1:2, 2:1, max(i) - 1:0, max(i) - 0:1), function(k) +(i == k[1] & j == k[2]))
  crossed <- sapply(seq_len(max(i) - 1), function(k) +(pmin(i, j) <= k & k < pmax(i, j)))
  ij <- i * j
  fit <- poisson_fit(model.matrix(switch(model,
    independence = ~ r + s,
    quasi_independence = ~ r + s + diagonal,
    corners = ~ r + s + diagonal + corner,
    symmetry = ~ pair,
    quasi_symmetry = ~ r + s + pair,
    crossings = ~ r + s + crossed,
    uniform_association = ~ r + s + ij,
    quasi_uniform_association = ~ r + s + diagonal + ij,
    row_effects = ~ r + s + r:j,
    column_effects = ~ r + s + s:i,
    row_column_effects = ~ r + s + r:j + s:i)), y)
  if (grepl("uniform", model)) fit$extra <- list(beta = fit$beta[["ij"]], beta_se = sqrt(fit$cov["ij", "ij"]))
  fit
}

fit_multiplicative <- function(d, model, starts = 20) {
  g <- data.frame(y = d$count, r = d[[1]], s = d[[2]], layer = d[[3]])
  f <- if (model == "rc1") y ~ r + s + Mult(r, s) else y ~ layer * r + layer * s + Mult(Exp(layer), r:s)
  fits <- lapply(seq_len(starts), function(k) tryCatch(suppressWarnings(
    gnm(f, family = poisson, data = g, tolerance = 1e-10, iterMax = 500, verbose = FALSE)), error = function(e) NULL))
  fits <- Filter(function(x) isTRUE(x$converged), fits)
  g2 <- sapply(fits, deviance)
  stopifnot(sum(g2 < min(g2) + 1e-7) >= 3)  # the optimum was found repeatedly
  best <- fits[[which.min(g2)]]
  m <- as.vector(fitted(best))
  logs <- as_array(d, value = log(m)); k <- dim(logs)
  centre <- function(z, u, v) { z <- z - c(z %*% v) / sum(v); t(t(z) - c(u %*% z) / sum(u)) }
  scores <- function(u, v) {
    sv <- svd(centre(logs, u, v) * sqrt(outer(u, v)))
    flip <- sign(sv$u[k[1], 1] / sqrt(u[k[1]]) - sv$u[1, 1] / sqrt(u[1]))
    list(phi = sv$d[1], row_scores = flip * sv$u[, 1] / sqrt(u), column_scores = flip * sv$v[, 1] / sqrt(v))
  }
  if (model == "rc1") {
    df <- prod(k - 2)
    p <- unname(as_array(d)) / sum(g$y)
    extra <- list(unweighted = scores(rep(1, k[1]), rep(1, k[2])), marginal_weighted = scores(rowSums(p), colSums(p)))
  } else {
    df <- (k[3] - 1) * (prod(k[1:2] - 1) - 1)
    size <- unname(apply(logs, 3, function(z) norm(centre(z, rep(1, k[1]), rep(1, k[2])), "F")))
    extra <- list(layer_scores = size / size[1])
  }
  stopifnot(df == df.residual(best), m > 1e-6)
  list(fitted = m, df = df, extra = extra)
}

axes <- function(d) as.list(setNames(factors(d), c("row", "column", "layer")[seq_along(factors(d))]))

difference <- function(y, reduced, full) {
  g2 <- fit_statistics(y, reduced$fitted, reduced$df)$g2 - fit_statistics(y, full$fitted, full$df)$g2
  list(g2 = g2, df = reduced$df - full$df, p_value = tail_p(g2, reduced$df - full$df))
}

square_models <- c("independence", "quasi_independence", "symmetry", "quasi_symmetry",
                   "marginal_homogeneity", "crossings", "quasi_uniform_association")
ordinal_models <- c("uniform_association", "row_effects", "column_effects", "row_column_effects", "rc1")

named <- function(table, models) for (model in models) {
  d <- read_table(table)
  out <- if (model == "marginal_homogeneity") difference(d$count, fit_named(d, "symmetry"), fit_named(d, "quasi_symmetry"))
         else with(fit <- fit_named(d, model), c(fit_statistics(d$count, fitted, df), fit$extra))
  square <- identical(levels(d[[1]]), levels(d[[2]])) && !model %in% ordinal_models
  do.call(add, c(list(table, if (square) "square" else "ordinal", model = model), axes(d), list(expected = out)))
}

# ---- Likelihood-ratio tests and model search ----

lrt <- function(table, reduced, full, zeros = NULL, exposure = NULL) {
  d <- read_table(table)
  side <- function(spec) {
    if (spec %in% c(square_models, ordinal_models, "corners", "unidiff"))
      return(list(input = c(list(model = spec), axes(d)), fit = fit_named(d, spec)))
    margins <- parse_terms(spec, d)
    list(input = list(margins = lists(margins)), fit = fit_margins(d, margins, zeros, exposure))
  }
  a <- side(reduced); b <- side(full)
  out <- setNames(difference(d$count, a$fit, b$fit), c("delta_g2", "delta_df", "p_value"))
  stopifnot(out$delta_df > 0, out$delta_g2 >= 0)
  add(table, "lrt", reduced = a$input, full = b$input, structural_zeros = zeros, exposure = exposure, expected = out)
}

model_search <- function(table, start = NULL) {
  d <- read_table(table); vars <- factors(d)
  score <- function(margins) with(fit_margins(d, margins),
    c(list(margins = lists(margins)), fit_statistics(d$count, fitted, df)[c("g2", "df", "aic", "bic")]))
  top <- parse_terms(if (is.null(start)) length(vars) else start, d)
  score(top)  # stops unless the starting model has an interior estimate
  every <- if (length(vars) <= 4) lapply(all_models(table), function(s) score(parse_terms(s, d)))
  for (criterion in c("aic", "bic")) {
    first <- do.call(loglm, list(model_formula(d, top, "count"), d, eps = 1e-9, iter = 5000, param = FALSE))
    last <- step(first, list(lower = reformulate(vars)), direction = "backward", trace = 0,
                 k = if (criterion == "aic") 2 else log(sum(d$count)))
    split <- function(labels) parse_terms(paste(labels, collapse = " "), d)
    out <- c(score(maximal(split(labels(terms(last))))), list(dropped = lists(split(sub("- ", "", last$anova$Step[-1])))))
    add(table, "search", method = "backward", criterion = criterion, start = lists(top), expected = out)
    if (is.null(every)) next
    ranked <- unname(every[order(sapply(every, `[[`, criterion))])
    add(table, "search", method = "exhaustive", criterion = criterion,
        expected = c(ranked[[1]], list(n_models = length(ranked), ranking = ranked[1:5])))
  }
}

# ---- Logit models ----

# One row for each non-empty combination of the other variables, with its response counts.
grouped <- function(d, response) {
  others <- d[setdiff(names(d), c(response, "count"))]
  key <- do.call(paste, others)
  y <- tapply(d$count, list(factor(key, unique(key)), d[[response]]), sum, default = 0)
  used <- rowSums(y) > 0
  list(d = others[!duplicated(key), , drop = FALSE][used, , drop = FALSE], y = unname(y[used, ]))
}

# The same model as a Poisson fit: one nuisance parameter a group, and x crossed with `by`.
stacked <- function(x, by) cbind(kronecker(rep(1, nrow(by)), diag(nrow(x))), kronecker(by, x))

equivalent <- function(d, response, terms, deviance, df) {
  margins <- c(list(setdiff(factors(d), response)), lapply(terms, c, response), if (!length(terms)) response)
  margins <- maximal(lapply(margins, function(t) intersect(names(d), t)))
  keep <- ave(d$count, d[setdiff(factors(d), response)], FUN = sum) > 0
  fit <- poisson_fit(design(d, margins), d$count, keep)
  agree(c(sum(unit_deviance(d$count, fit$fitted)), fit$df), c(deviance, df))
  lists(margins)
}

logit <- function(table, response, event, specs) for (spec in specs) {
  d <- read_table(table); terms <- parse_terms(spec, d)
  g <- grouped(d, response); x <- design(g$d, terms)
  y <- if (levels(d[[response]])[1] == event) g$y else g$y[, 2:1]
  wide <- stacked(x, rbind(1, 0))
  face <- if (all(y > 0)) c(y > 0) else linear_program(wide, c(y))$face
  limit <- poisson_fit(wide, c(y), face)$fitted
  p <- limit[seq_len(nrow(y))] / rowSums(y)
  out <- list(separated = !all(face), deviance = sum(unit_deviance(c(y), limit)), fitted_probability = p)
  if (all(face)) {
    fit <- suppressWarnings(glm(y ~ x - 1, binomial, control = glm.control(epsilon = 1e-12, maxit = 100)))
    agree(c(fitted(fit), deviance(fit)), c(p, out$deviance))
    out$df <- df.residual(fit)
    out$coefficients <- lapply(coefficient_list(g$d, terms, coef(fit), solve(crossprod(x, rowSums(y) * p * (1 - p) * x))),
                               function(b) c(b, odds_ratio = exp(b$estimate)))
    if (all(names(g$d) %in% factors(d))) out$equivalent_margins <- equivalent(d, response, terms, out$deviance, out$df)
  }
  add(table, "logit", response = response, event = event, terms = lists(terms), expected = out)
}

vglm_fit <- function(y, x, family) {
  data <- data.frame(y = I(y), x[, -1, drop = FALSE])
  run <- function(start) suppressWarnings(VGAM::vglm(y ~ ., family, data, coefstart = start, epsilon = 1e-12, maxit = 200))
  fit <- run(NULL)
  for (polish in 1:8) fit <- run(fit@coefficients)
  p <- unname(fit@fitted.values)
  list(beta = unname(fit@coefficients), cov = unname(VGAM::vcovvlm(fit)), summary = list(
    deviance = sum(unit_deviance(y, p * rowSums(y))), df = fit@df.residual,
    log_likelihood = sum(y * log(p)), fitted_probability = p))
}

multinomial <- function(table, response, specs) for (spec in specs) {
  d <- read_table(table); terms <- parse_terms(spec, d); labels <- levels(d[[response]])
  g <- grouped(d, response); x <- design(g$d, terms); k <- length(labels) - 1
  fit <- vglm_fit(g$y, x, VGAM::multinomial(refLevel = 1))
  agree(c(coef(nnet::multinom(g$y ~ x - 1, reltol = 1e-15, maxit = 2000, trace = FALSE))), fit$beta, 1e-4)
  out <- fit$summary
  out$coefficients <- unlist(lapply(seq_len(k), function(j) {
    i <- seq(j, length(fit$beta), k)
    lapply(coefficient_list(g$d, terms, fit$beta[i], fit$cov[i, i]), function(b) c(outcome = labels[j + 1], b))
  }), recursive = FALSE)
  out$equivalent_margins <- equivalent(d, response, terms, out$deviance, out$df)
  add(table, "multinomial", response = response, baseline = labels[1], terms = lists(terms), expected = out)
}

ordinal_logit <- function(table, response, specs) for (spec in specs) {
  d <- read_table(table); terms <- parse_terms(spec, d)
  g <- grouped(d, response); x <- design(g$d, terms); cuts <- seq_len(ncol(g$y) - 1)
  record <- function(model, fit, beta, cov, ...) add(table, "ordinal_logit", model = model, response = response,
    terms = lists(terms), expected = c(fit$summary, list(intercepts = beta[cuts], intercepts_se = sqrt(diag(cov))[cuts],
      coefficients = coefficient_list(g$d, terms, beta[-cuts], cov[-cuts, -cuts, drop = FALSE], intercept = FALSE), ...)))

  fit <- vglm_fit(g$y, x, VGAM::cumulative(parallel = TRUE))
  clm <- do.call(ordinal::clm, list(model_formula(d, terms, response), data = d, weights = d$count,
                                    control = list(gradTol = 1e-10, relTol = 1e-10)))
  agree(coef(clm), c(fit$beta[cuts], -fit$beta[-cuts]), 1e-7)
  record("proportional_odds", fit, unname(coef(clm)), unname(vcov(clm)))

  fit <- vglm_fit(g$y, x, VGAM::acat(parallel = TRUE))
  margins <- list(names(g$d), response)
  twin <- poisson_fit(cbind(design(d, margins), as.integer(d[[response]]) * design(d, terms)[, -1]), d$count)
  agree(c(tail(twin$beta, ncol(x) - 1), twin$df), c(fit$beta[-cuts], fit$summary$df))
  record("adjacent_category", fit, fit$beta, fit$cov, equivalent_loglinear = c(
    list(margins = lists(margins), response_score_by = lists(terms)), fit_statistics(d$count, twin$fitted, twin$df)[c("g2", "df")]))
}

# ---- Classical tests ----

two_way <- function(table, row, column) {
  x <- unname(as_array(read_table(table), c(row, column)))
  test <- suppressWarnings(chisq.test(x, correct = FALSE))
  out <- list(x2 = test$statistic[[1]], df = test$parameter[[1]], p_value = test$p.value,
              g2 = sum(unit_deviance(x, test$expected)), cramers_v = vcd::assocstats(x)$cramer)
  if (length(x) == 4 || sum(x) <= 100) out$fisher_p <- fisher.test(x, workspace = 2e7)$p.value
  if (length(x) == 4) {
    or <- x[1, 1] * x[2, 2] / (x[1, 2] * x[2, 1]); se <- sqrt(sum(1 / x))
    out <- c(out, list(odds_ratio = or, log_odds_ratio_se = se, odds_ratio_ci = or * exp(qnorm(c(0.025, 0.975)) * se)))
  }
  add(table, "two_way", row = row, column = column, expected = out)
}

stratified <- function(table, row, column, strata) {
  x <- as_array(read_table(table), c(row, column, rev(strata)))
  x <- array(as.numeric(x), c(2, 2, length(x) / 4))
  test <- mantelhaen.test(x, correct = FALSE); or <- test$estimate[[1]]; df <- dim(x)[3] - 1
  # Breslow-Day: move each stratum along its fixed margins until it has the common odds ratio.
  parts <- apply(x, 3, function(s) {
    moved <- function(t) c(s) - t * c(1, -1, -1, 1)
    t <- uniroot(function(t) prod(moved(t)[c(1, 4)]) - or * prod(moved(t)[2:3]),
                 c(-min(s[2:3]), min(s[c(1, 4)])), tol = 1e-14)$root
    c(t, 1 / sum(1 / moved(t)))
  })
  chi <- function(statistic, df) list(statistic = statistic, df = df, p_value = tail_p(statistic, df))
  bd <- sum(parts[1, ]^2 / parts[2, ])
  out <- list(cmh = chi(test$statistic[[1]], 1), common_odds_ratio = or, common_odds_ratio_ci = c(test$conf.int),
              breslow_day = chi(bd, df), breslow_day_tarone = chi(bd - sum(parts[1, ])^2 / sum(parts[2, ]), df))
  if (all(x > 0)) {
    out$stratum_odds_ratios <- x[1, 1, ] * x[2, 2, ] / (x[1, 2, ] * x[2, 1, ])
    z <- log(out$stratum_odds_ratios); w <- 1 / apply(1 / x, 3, sum)
    out$woolf <- chi(sum(w * (z - weighted.mean(z, w))^2), df)
  }
  add(table, "stratified", row = row, column = column, strata = I(strata), expected = out)
}

# ---- Sampling zeros ----

linear_program <- function(x, y) {
  request <- toJSON(list(x = unname(x[, , drop = FALSE]), y = y), digits = NA)
  fromJSON(system2(Sys.getenv("PYTHON", "python3"), "boundary.py", input = request, stdout = TRUE))
}

with_warnings <- function(expr) {
  seen <- character()
  value <- withCallingHandlers(expr, warning = function(w) { seen <<- union(seen, conditionMessage(w)); invokeRestart("muffleWarning") })
  c(unclass(value), list(warnings = I(seen)))
}

boundary <- function(table, specs, zeros = NULL) for (spec in specs) {
  d <- read_table(table); y <- d$count
  margins <- parse_terms(spec, d); x <- design(d, margins)
  keep <- possible_cells(d, zeros)
  lp <- linear_program(x[keep, ], y[keep])
  face <- replace(keep, keep, lp$face)
  counted <- keep & Reduce(`&`, lapply(d[factors(d)], function(v) v %in% v[y > 0]))
  fit <- poisson_fit(x, y, face)
  agree(c(ipf(d, margins, +face), sum(face) - lp$rank), c(fit$fitted, fit$df))
  out <- c(list(mle_exists = all(lp$face), df_nominal = sum(keep) - qr(x[keep, ])$rank, rank = lp$rank, facial_set = face,
                zero_margin = any(sapply(margins, function(v) any(as_array(d, v) == 0 & as_array(d, v, keep) > 0)))),
           fit_statistics(y, fit$fitted, fit$df, sum(counted) - qr(x[counted, ])$rank))
  a <- with_warnings(loglin(as_array(d), margins, start = as_array(d, value = +keep), print = FALSE))
  b <- with_warnings(glm(model_formula(d, margins, "count"), poisson, d[keep, ]))
  lp$statsmodels$warnings <- I(as.character(lp$statsmodels$warnings))
  add(table, "boundary", margins = lists(margins), structural_zeros = zeros, expected = out, peers = list(
    r_loglin = list(df = a$df, g2 = a$lrt, x2 = a$pearson, converged = !any(grepl("converge", a$warnings)), warnings = a$warnings),
    r_glm = list(df = b$df.residual, g2 = b$deviance, converged = b$converged,
                 max_abs_coefficient = max(abs(b$coefficients), na.rm = TRUE), warnings = b$warnings),
    statsmodels_glm = lp$statsmodels))
}

# A test where zeros matter. Its df is the gain in rank on the smaller model's facial set.
boundary_lrt <- function(table, reduced, full) {
  d <- read_table(table); y <- d$count
  sides <- lapply(list(reduced, full), function(spec) {
    margins <- parse_terms(spec, d); x <- design(d, margins); face <- linear_program(x, y)$face
    list(margins = margins, x = x, face = face, g2 = sum(unit_deviance(y, poisson_fit(x, y, face)$fitted)))
  })
  a <- sides[[1]]; b <- sides[[2]]
  df <- qr(b$x[a$face, ])$rank - qr(a$x[a$face, ])$rank
  add(table, "lrt", reduced = list(margins = lists(a$margins)), full = list(margins = lists(b$margins)),
      expected = list(delta_g2 = a$g2 - b$g2, delta_df = df, p_value = tail_p(a$g2 - b$g2, df)))
}
