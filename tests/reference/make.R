# Rebuilds the tables in data/ and cases.json. Run `Rscript make.R` in this folder; see README.md.
source("cases.R")
yes_no <- c("yes", "no"); no_yes <- rev(yes_no); low_high <- c("low", "medium", "high")

# ---- Tables from R packages ----

write_table("ucb_admissions", UCBAdmissions, admit = c("admitted", "rejected"), gender = c("male", "female"), department = LETTERS[1:6])
write_table("titanic", Titanic, class = c("first", "second", "third", "crew"), sex = c("male", "female"),
            age = c("child", "adult"), survived = no_yes)
write_table("hair_eye_color", HairEyeColor, hair = c("black", "brown", "red", "blond"),
            eye = c("brown", "blue", "hazel", "green"), sex = c("male", "female"))
dayton <- xtabs(Freq ~ alcohol + cigarette + marijuana + sex + race, dataset("DaytonSurvey", "vcdExtra"))
write_table("substance_use", marginSums(dayton, 1:3), alcohol = yes_no, cigarette = yes_no, marijuana = yes_no)
write_table("dayton_survey", dayton, alcohol = yes_no, cigarette = yes_no, marijuana = yes_no,
            sex = c("female", "male"), race = c("white", "other"))
write_table("housing", xtabs(Freq ~ Infl + Type + Cont + Sat, housing), influence = low_high,
            type = c("tower", "apartment", "atrium", "terrace"), contact = c("low", "high"), satisfaction = low_high)
classes <- c("upper nonmanual", "lower nonmanual", "upper manual", "lower manual", "farm")
write_table("hauser_mobility", xtabs(Freq ~ Father + Son, dataset("Hauser79", "vcdExtra")), father = classes, son = classes)
write_table("yamaguchi_mobility", xtabs(Freq ~ Father + Son + Country, dataset("Yamaguchi87", "vcdExtra")),
            father = classes, son = classes, country = c("US", "UK", "Japan"))
status <- c("Professional", "Managerial", "Supervisory", "Skilled", "Unskilled")  # the package sorts these by alphabet
write_table("glass_mobility", xtabs(Freq ~ father + son, dataset("Glass", "vcdExtra"))[status, status],
            father = tolower(status), son = tolower(status))
write_table("mental_health", xtabs(Freq ~ ses + mental, dataset("Mental", "vcdExtra")),
            parent_status = c("A (high)", LETTERS[2:5], "F (low)"), mental_health = c("well", "mild", "moderate", "impaired"))
write_table("visual_acuity_women", xtabs(Freq ~ right + left + gender, dataset("VisualAcuity", "vcd"))[, , "female"],
            right_eye = paste("grade", 1:4), left_eye = paste("grade", 1:4))
write_table("detergent", dataset("Detergent", "vcdExtra"), temperature = c("high", "low"), used_brand_m = yes_no,
            preference = c("brand X", "brand M"), water = c("soft", "medium", "hard"))
write_table("bartlett", dataset("Bartlett", "vcdExtra"), survival = c("alive", "dead"), planted = c("now", "spring"), length = c("long", "short"))
write_table("arthritis", xtabs(~ Treatment + Sex + Improved, dataset("Arthritis", "vcd")),
            treatment = c("placebo", "treated"), sex = c("female", "male"), improvement = c("none", "some", "marked"))
write_table("ship_damage", xtabs(incidents ~ type + year + period, ships), type = LETTERS[1:5],
            built = c("1960-64", "1965-69", "1970-74", "1975-79"), period = c("1960-74", "1975-79"),
            extra = list(service_months = xtabs(service ~ type + year + period, ships)))

# ---- Weka's weather data ----

weather <- function(kind) {
  path <- grep(sprintf("weather.%s.arff", kind), system2("dpkg", c("-L", "weka"), stdout = TRUE), value = TRUE)
  d <- read.csv(text = grep("^[a-z]", readLines(path), value = TRUE), header = FALSE,
                col.names = c("outlook", "temperature", "humidity", "windy", "play"))
  transform(d, windy = ifelse(windy, "yes", "no"))
}
labels <- list(outlook = c("sunny", "overcast", "rainy"), temperature = c("hot", "mild", "cool"),
               humidity = c("high", "normal"), windy = no_yes, play = no_yes)
do.call(write_table, c(list("weather_nominal", table(Map(factor, weather("nominal"), labels))), labels))
write_rows("weather_numeric", cbind(weather("numeric"), count = 1))

# ---- Small invented tables ----

diamonds <- list(diamond_sales_400 = c(120, 80, 60, 140), diamond_sales_200 = c(60, 40, 20, 80), diamond_sales_extreme = c(90, 10, 10, 90))
for (name in names(diamonds)) write_table(name, diamonds[[name]], shape = c("round", "oval"), outcome = c("sold", "not sold"))
write_table("diamond_shapes", c(100, 60, 40), shape = c("round", "oval", "cushion"))
write_table("inventory_sales", c(20, 40), category = c("LGRD 0.23-0.27", "LGRD 0.28-0.32"))
lev <- function(prefix, k) paste0(prefix, seq_len(k))
write_table("zeros_opposite_corners", c(0, 7, 5, 9, 6, 4, 8, 0), a = lev("a", 2), b = lev("b", 2), c = lev("c", 2))
write_table("zeros_harmless", c(0, 7, 5, 0, 6, 4, 8, 9), a = lev("a", 2), b = lev("b", 2), c = lev("c", 2))
write_table("zeros_in_margin", c(0, 0, 0, 6, 11, 4, 9, 3, 7, 5, 8, 12), a = lev("a", 2), b = lev("b", 2), c = lev("c", 3))
write_table("zeros_3x3x3", c(0, 0, 5, 4, 7, 3, 6, 2, 8,  3, 6, 4, 0, 5, 0, 7, 3, 0,  8, 2, 5, 4, 6, 0, 2, 9, 0),
            a = lev("a", 3), b = lev("b", 3), c = lev("c", 3))
write_table("zeros_unused_level", c(12, 7, 5, 0, 0, 0, 4, 9, 13, 6, 8, 3), a = lev("a", 4), b = lev("b", 3))

# ---- Hierarchical models ----

for (t in c("ucb_admissions", "substance_use")) hierarchical(t, all_models(t), detail = TRUE)
hierarchical("hair_eye_color", list(1, "hair:eye sex", 2), detail = TRUE)
hierarchical("bartlett", list(1, "survival planted:length", 2, 3), detail = TRUE)
crew_children <- list(list(class = "crew", age = "child"))
titanic_effects <- "class:sex:age class:survived sex:survived age:survived"
titanic_richer <- "class:sex:age class:sex:survived age:survived"
hierarchical("titanic", list(1, 2, "class:sex:age survived", titanic_effects, titanic_richer), detail = TRUE, zeros = crew_children)
hierarchical("titanic", list(1, "class:survived sex:survived age:survived"))
hierarchical("dayton_survey", list(1, 2, "alcohol:cigarette:marijuana sex:race"))
hierarchical("dayton_survey", "alcohol:cigarette alcohol:marijuana cigarette:marijuana alcohol:sex alcohol:race marijuana:sex sex:race", detail = TRUE)
housing_effects <- "influence:type:contact influence:satisfaction type:satisfaction contact:satisfaction"
hierarchical("housing", list(1, 2, 3, "influence:type:contact satisfaction"))
hierarchical("housing", housing_effects, detail = TRUE)
hierarchical("detergent", list(1, 2, 3, "temperature:used_brand_m used_brand_m:preference preference:water temperature:water"))
hierarchical("detergent", "used_brand_m:preference temperature:preference temperature:water", detail = TRUE)
hierarchical("yamaguchi_mobility", list("father:country son:country", 2))
hierarchical("arthritis", list("treatment:sex improvement", "treatment:improvement sex", 2))
hierarchical("ship_damage", list("", "built period", 1, "type:period built"), detail = TRUE, exposure = "service_months")
for (t in names(diamonds)) hierarchical(t, list(1, 2), detail = TRUE)
hierarchical("diamond_sales_200", list("", "outcome"))
for (t in c("diamond_shapes", "inventory_sales")) hierarchical(t, list("", 1), detail = TRUE)

# ---- Square and ordinal tables ----

for (t in c("hauser_mobility", "glass_mobility")) named(t, c(square_models, "corners", ordinal_models))
named("visual_acuity_women", c(square_models, "uniform_association"))
named("mental_health", c("independence", ordinal_models))
named("yamaguchi_mobility", "unidiff")

# ---- Tests and search ----

lrt("ucb_admissions", "admit:department gender:department", 2)
lrt("ucb_admissions", 2, 3)
lrt("substance_use", "alcohol:marijuana cigarette:marijuana", 2)
lrt("substance_use", 1, 2)
lrt("bartlett", 2, 3)
lrt("diamond_sales_200", 1, 2)
lrt("housing", "influence:type:contact satisfaction", housing_effects)
lrt("titanic", titanic_effects, titanic_richer, zeros = crew_children)
lrt("ship_damage", "built period", 1, exposure = "service_months")
lrt("hauser_mobility", "independence", "quasi_independence")
lrt("hauser_mobility", "quasi_independence", "corners")
lrt("hauser_mobility", "independence", "uniform_association")
lrt("glass_mobility", "quasi_independence", "quasi_symmetry")
lrt("mental_health", "uniform_association", "row_effects")
lrt("yamaguchi_mobility", 2, "unidiff")
for (t in c("ucb_admissions", "substance_use", "hair_eye_color", "bartlett", "detergent", "housing")) model_search(t)
for (k in 2:3) model_search("dayton_survey", start = k)  # empty cells rule out a saturated start

# ---- Logit models ----

logit("ucb_admissions", "admit", "admitted", c("", "gender", "department", "gender department"))
logit("substance_use", "marijuana", "yes", "alcohol cigarette")
logit("diamond_sales_200", "outcome", "sold", "shape")
logit("detergent", "preference", "brand M", c("temperature used_brand_m water", "temperature:used_brand_m"))
logit("titanic", "survived", "yes", c("class sex age", "class:sex age", "class:age sex"))
logit("weather_nominal", "play", "yes", c("humidity windy", "outlook", "outlook temperature humidity windy"))
logit("weather_numeric", "play", "yes", c("temperature humidity windy", "outlook temperature humidity windy"))
multinomial("housing", "satisfaction", c("influence type contact", "influence:type contact"))
multinomial("arthritis", "improvement", "treatment sex")
multinomial("hair_eye_color", "eye", "hair sex")
ordinal_logit("housing", "satisfaction", "influence type contact")
ordinal_logit("arthritis", "improvement", "treatment sex")
ordinal_logit("mental_health", "mental_health", "parent_status")

# ---- Classical tests ----

for (t in names(diamonds)) two_way(t, "shape", "outcome")
two_way("ucb_admissions", "gender", "admit")
two_way("substance_use", "alcohol", "cigarette")
two_way("hair_eye_color", "hair", "eye")
two_way("arthritis", "treatment", "improvement")
two_way("weather_nominal", "humidity", "play")
stratified("ucb_admissions", "gender", "admit", "department")
stratified("substance_use", "alcohol", "cigarette", "marijuana")
stratified("bartlett", "planted", "survival", "length")
stratified("titanic", "sex", "survived", "class")
stratified("detergent", "used_brand_m", "preference", c("temperature", "water"))

# ---- Sampling zeros ----

boundary("zeros_in_margin", list(2, "a:b c"))
for (t in c("zeros_opposite_corners", "zeros_harmless", "zeros_3x3x3")) boundary(t, 2)
boundary("zeros_unused_level", 1)
titanic_full <- "class:sex:age class:sex:survived class:age:survived"
boundary("titanic", list(2, titanic_effects, titanic_full, 3))
boundary("titanic", titanic_full, zeros = crew_children)
boundary("dayton_survey", list(3, 4))
boundary("weather_nominal", "outlook:play temperature:play humidity:play windy:play")
boundary_lrt("zeros_in_margin", 1, 2)
boundary_lrt("zeros_3x3x3", "a:b a:c", 2)
boundary_lrt("zeros_unused_level", 1, 2)
boundary_lrt("titanic", 1, 2)
boundary_lrt("titanic", 2, 3)
boundary_lrt("dayton_survey", 2, 3)
boundary_lrt("weather_nominal", "outlook:temperature:humidity:windy play", "outlook:temperature:humidity:windy outlook:play")

write_cases()
