# Answers for weighted, stratified and clustered samples, from the survey package. Run `Rscript survey.R` here.
suppressMessages({ library(survey); library(jsonlite) })
data(api); data(nhanes)

schools <- function(d) with(d, data.frame(
  type = stype, district = dnum, pw = pw, ell = ell, meals = meals,
  target = sch.wide, improved = comp.imp, poor = ifelse(meals > 50, "Yes", "No"),
  band = cut(api00, c(0, 600, 720, 1000), c("b1", "b2", "b3"))))
people <- with(nhanes, data.frame(
  stratum = SDMVSTRA, psu = SDMVPSU, wt = round(WTMEC2YR), high = c("No", "Yes")[HI_CHOL + 1],
  age = paste0("a", as.integer(agecat)), sex = c("m", "f")[RIAGENDR], race = paste0("r", race)))
files <- list(stratified = schools(apistrat), clustered = schools(apiclus1), nhanes = people)
for (name in names(files)) write.csv(files[[name]], sprintf("survey_%s.csv", name), row.names = FALSE, quote = FALSE, na = "")
read <- function(name) read.csv(sprintf("survey_%s.csv", name), stringsAsFactors = TRUE, na.strings = "")

designs <- list(
  weighted = list("stratified", weights = "pw"),
  stratified = list("stratified", weights = "pw", strata = "type"),
  clustered = list("clustered", weights = "pw", cluster = "district"),
  nhanes = list("nhanes", weights = "wt", strata = "stratum", cluster = "psu"))
make <- function(d) svydesign(if (is.null(d$cluster)) ~1 else reformulate(d$cluster), data = read(d[[1]]), nest = TRUE,
                              strata = if (!is.null(d$strata)) reformulate(d$strata), weights = reformulate(d$weights))
tight <- glm.control(epsilon = 1e-13, maxit = 100)

answers <- function(d, y, a, b, numeric = NULL, ordered = NULL) {
  all <- make(d)
  des <- all[!is.na(all$variables[[y]]), ]
  pair <- function(design, u, v) {
    test <- svychisq(as.formula(paste("~", u, "+", v)), design)
    list(row = u, column = v, p_value = unname(test$p.value))
  }
  # The test of a:y given b has one df, where svyloglin's second-order correction does not depend on its coding.
  smaller <- svyloglin(as.formula(sprintf("~%s*%s + %s*%s", a, b, y, b)), des)
  larger <- svyloglin(as.formula(sprintf("~%s*%s + %s*%s + %s*%s", a, b, y, b, a, y)), des)
  test <- anova(smaller, larger)
  last <- length(coef(larger))
  formula <- paste(y, "~", paste(c(a, b, numeric), collapse = " + "))
  glm <- svyglm(as.formula(formula), des, family = quasibinomial(), control = tight)
  fewer <- svyglm(as.formula(paste(y, "~", paste(c(b, numeric), collapse = " + "))), des, family = quasibinomial(), control = tight)
  table <- coef(summary(glm))
  one <- svyglm(as.formula(paste(y, "~", a)), des, family = quasibinomial(), control = tight)
  level <- levels(des$variables[[b]])[1]
  out <- list(file = d[[1]], design = d[-1], y = y, a = a, b = b, n = nrow(des$variables), design_df = degf(des),
    two_way = list(pair(des, y, a), pair(des, y, b)),
    domain = c(level = level, pair(des[des$variables[[b]] == level, ], y, a)),
    log_odds_ratio = list(estimate = coef(one)[[2]], se = SE(one)[[2]]),
    lrt = list(g2 = test$dev$dev, p_value = test$dev$p[3], effect = test$a),
    lambda = list(size = abs(coef(larger)[[last]]), se = sqrt(vcov(larger)[last, last])),
    logit = list(formula = formula, estimate = unname(table[, 1]), se = unname(table[, 2]), p_value = unname(table[, 4]),
                 aic_gain = AIC(fewer)[["AIC"]] - AIC(glm)[["AIC"]]))
  if (!is.null(ordered)) {
    formula <- paste(ordered, "~", a, "+", b)
    olr <- svyolr(as.formula(formula), des, control = list(reltol = 1e-14))
    out$ordinal <- list(formula = formula, estimate = unname(coef(olr)), se = unname(sqrt(diag(vcov(olr)))))
  }
  out
}

out <- lapply(designs[1:3], answers, "target", "poor", "type", "ell", "band")
out$nhanes <- answers(designs$nhanes, "high", "sex", "race", ordered = "age")
writeLines(toJSON(out, auto_unbox = TRUE, digits = 12, pretty = TRUE), "survey.json")
