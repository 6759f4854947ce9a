# Writes analysis.json: R's answers for intervals, classical results, association models and logits.
# Run it from this folder. It needs vcd, vcdExtra, gnm, MASS, ca, coin, BradleyTerry2, survey and jsonlite.
suppressMessages({ library(vcd); library(vcdExtra); library(gnm); library(MASS); library(jsonlite) })
set.seed(1)
stored <- function(x) list(levels = dimnames(x), counts = as.vector(aperm(x)))
tables <- list(
  JobSat = JobSat, SexualFun = SexualFun, occupationalStatus = occupationalStatus, UCB = aperm(UCBAdmissions, c(2, 1, 3)),
  HairEye = HairEyeColor, Mental = xtabs(Freq ~ ses + mental, Mental), Hauser = xtabs(Freq ~ Father + Son, Hauser79),
  Yamaguchi = xtabs(Freq ~ Father + Son + Country, Yamaguchi87), Winnipeg = as.table(MSPatients[, , 1]),
  Vision = xtabs(Freq ~ right + left, subset(VisualAcuity, gender == "female")), Bartlett = Bartlett,
  Arthritis = xtabs(~ Treatment + Improved + Sex, Arthritis), Miners = CoalMiners, Hospital = Hospital
)
data(citations, baseball, package = "BradleyTerry2")
wins <- xtabs(home.wins ~ home.team + away.team, baseball) + t(xtabs(away.wins ~ home.team + away.team, baseball))
tables <- c(tables, list(Citations = citations, Baseball = wins))
each <- function(names, f) sapply(names, function(name) f(tables[[name]]), simplify = FALSE)
plain <- function(x) unname(as.matrix(unclass(x)))
exactly <- glm.control(epsilon = 1e-12, maxit = 100)
limits <- function(fit) plain(suppressMessages(confint(profile(fit, del = 0.1, maxsteps = 40, alpha = 0.01))))
out <- list(tables = lapply(tables, stored))

out$fits <- each(c("UCB", "Arthritis"), function(x) {
  d <- setNames(as.data.frame(x), c("a", "b", "c", "Freq"))
  fit <- glm(Freq ~ a * b + b * c, poisson, d, control = exactly)
  quasi <- update(fit, family = quasipoisson)
  test <- anova(update(quasi, . ~ . - a:b), quasi, test = "F")
  list(estimate = unname(coef(fit)), covariance = plain(vcov(fit)), profile = limits(fit), log_likelihood = c(logLik(fit)),
       dispersion = summary(quasi)$dispersion, quasi = plain(coef(summary(quasi))), f = c(test$F[2], test$`Pr(>F)`[2]))
})
out$ordered <- each(c("JobSat", "Mental"), function(x) list(
  gamma = unlist(GKgamma(x)[c("gamma", "sigma")], use.names = FALSE), trend = unname(CMHtest(x)$table["cor", 1])))
out$fisher <- each(c("JobSat", "Hospital", "SexualFun"), function(x) fisher.test(x, workspace = 2e7)$p.value)
out$risks <- each(c("UCB", "Bartlett"), function(x) {
  x <- margin.table(x, 1:2)
  fit <- glm(unclass(x) ~ c(1, 0), binomial("log"), control = exactly)
  list(ratio = unname(exp(c(coef(fit)[2], confint.default(fit)[2, ]))), difference = c(prop.test(x, correct = FALSE)$conf.int))
})
out$cmh <- each(c("HairEye", "Arthritis"), function(x) with(mantelhaen.test(x), unname(c(statistic, parameter))))
out$exact <- each(c("UCB", "Bartlett"), function(x) with(mantelhaen.test(x, exact = TRUE), unname(c(p.value, estimate, conf.int))))
out$agreement <- each(c("SexualFun", "Vision"), function(x) {
  names(dimnames(x)) <- c("a", "b")
  list(kappa = unlist(Kappa(x)[1:2], use.names = FALSE), bowker = unname(mcnemar.test(x)$statistic),
       stuart = coin::statistic(coin::mh_test(x)))
})
out$bradley_terry <- each(c("Citations", "Baseball"), function(x) {
  fit <- BradleyTerry2::BTm(cbind(win1, win2), player1, player2, data = BradleyTerry2::countsToBinomial(x))
  list(g2 = deviance(fit), df = df.residual(fit), abilities = plain(coef(summary(fit))[, 1:2]))
})
best <- function(formula, d) {
  fits <- Filter(Negate(is.null), replicate(8, suppressWarnings(gnm(formula, family = poisson, data = d, verbose = FALSE, tolerance = 1e-9)), FALSE))
  fits[[which.min(sapply(fits, deviance))]]
}
out$rc <- each(c("occupationalStatus", "Hauser"), function(x) {
  d <- setNames(as.data.frame(x), c("a", "b", "Freq"))
  two <- best(Freq ~ a + b + instances(Mult(a, b), 2), d)
  same <- best(Freq ~ a + b + Diag(a, b) + MultHomog(a, b), d)
  list(rc2 = c(deviance(two), df.residual(two)), homogeneous = c(deviance(same), df.residual(same)),
       diagonal = plain(coef(summary(same))[pickCoef(same, "Diag"), 1:2]))
})
out$correspondence <- each(c("Mental", "Hauser"), function(x) with(ca::ca(x), plain(rowcoord[, 1:2] %*% diag(sv[1:2]))))
out$rake <- each(c("JobSat", "Mental"), function(x) {
  even <- outer(seq_len(nrow(x)), seq_len(ncol(x)))
  as.vector(t(loglin(even, list(1, 2), start = x, fit = TRUE, eps = 1e-10, iter = 1000, print = FALSE)$fit))
})
out$power <- each(c("JobSat", "Hospital"), function(x) with(loglm(~ 1 + 2, unname(x)),
  pchisq(qchisq(0.95, df), df, lrt * 60 / sum(x), lower.tail = FALSE)))

logit <- function(formula, d) {
  fit <- glm(formula, binomial, d, control = exactly)
  link <- predict(fit, se.fit = TRUE)
  trials <- fit$prior.weights
  ranks <- wilcox.test(rep(fitted(fit), round(fit$y * trials)), rep(fitted(fit), round((1 - fit$y) * trials)), exact = FALSE)
  list(data = as.list(d), estimate = unname(coef(fit)), profile = limits(fit), fit = c(deviance(fit), df.residual(fit)),
       residuals = plain(cbind(resid(fit, "pearson"), resid(fit), rstandard(fit, type = "pearson"), hatvalues(fit))),
       predictions = plain(plogis(link$fit + outer(link$se.fit, c(0, -1, 1) * qnorm(0.975)))),
       auc = unname(ranks$statistic) / sum(fit$y * trials) / sum((1 - fit$y) * trials))
}
out$logits <- list(
  menarche = logit(cbind(Menarche, Total - Menarche) ~ log(Age), menarche),
  snails = logit(cbind(Deaths, N - Deaths) ~ factor(Temp) + Exposure + I(Exposure^2), snails[-1])
)
ordinal <- polr(Sat ~ Infl + Cont, housing, Freq, Hess = TRUE, control = list(reltol = 1e-14))
out$ordinal <- plain(suppressMessages(confint(ordinal)))
write_json(out, "analysis.json", digits = NA, auto_unbox = TRUE)
