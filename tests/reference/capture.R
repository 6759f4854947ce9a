# Writes capture.json: population sizes from R's glm, with limits where the deviance has risen by 3.84.
# Run it from this folder. It needs jsonlite. The last list changes fastest, and the first cell was never seen.
hares <- c(0, 3, 6, 0, 5, 1, 0, 0, 3, 2, 3, 0, 0, 1, 0, 0, 4, 2, 3, 1, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0,
           4, 1, 1, 1, 2, 0, 2, 0, 4, 0, 3, 0, 1, 0, 2, 0, 2, 0, 1, 0, 1, 0, 1, 0, 1, 1, 1, 0, 0, 0, 1, 2)
spina_bifida <- c(0, 60, 49, 4, 247, 112, 142, 12)

size <- function(counts, model) {
  lists <- letters[seq_len(log2(length(counts)))]
  cells <- setNames(expand.grid(rep(list(0:1), length(lists))), rev(lists))
  fitted <- function(d) suppressWarnings(glm(paste("y ~", model), poisson, d, control = list(epsilon = 1e-12)))
  seen <- fitted(cbind(cells, y = counts)[-1, ])
  unseen <- exp(coef(seen)[[1]])
  excess <- function(x) deviance(fitted(cbind(cells, y = c(x, counts[-1])))) - deviance(seen) - qchisq(0.95, 1)
  limit <- function(from, to) uniroot(excess, c(from, to), tol = 1e-9)$root
  list(counts = counts, lists = lists, model = model, fit = c(deviance(seen), df.residual(seen)),
       size = sum(counts) + c(unseen, limit(0, unseen), limit(unseen, 1e4)))
}
jsonlite::write_json(list(hares = size(hares, "a + b + c + d + e + f"), spina_bifida = size(spina_bifida, "a + b*c")),
                     "capture.json", digits = NA, auto_unbox = TRUE)
