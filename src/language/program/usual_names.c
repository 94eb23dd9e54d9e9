#include "language/program/usual_names.h"

#include <string.h>

#include "data/table/cell_text.h"
#include "data/table/options.h"
#include "language/stages/settings.h"

/* In the examples, `x` is an input, `y` the target, and `site`, `patient` and `day` are other
 * columns. */
typedef struct {
    const char *names;   /* with spaces between */
    const char *program; /* a block */
    const char *set;     /* NAME=VALUE, which needs no quotes in a shell */
    const char *option;  /* with its value; beside a `command`, for front ends that have none */
    const char *command; /* a whole call */
    const char *caveat;  /* what to say first, where netc has only something like it */
    const char *word;    /* see `usual_name_translate` */
} UsualName;

/* tests/cli/usual_names.sh reads each row's names from its first line, and tries what it offers. */
static const UsualName usual_names[] = {
    /* Training */
    {"learning_rate learning_rate_init lr eta eta0 step_size rate",
     .program = "train { optimizer = adam(rate = 0.01) }", .set = "rate=0.01", .word = "rate"},
    {"lr_scheduler scheduler schedule lr_schedule warmup CosineAnnealingLR CosineDecay",
     .program = "train { optimizer = adam(rate = cosine(0.01, warmup = 0.05)) }", .word = "cosine"},
    {"StepLR ExponentialLR ExponentialDecay ReduceLROnPlateau",
     .program = "train { optimizer = adam(rate = step(0.01, every = 30)) }", .word = "step"},
    {"weight_decay wd decay", .program = "train { optimizer = adamw(decay = 0.1) }",
     .set = "decay=0.1", .word = "decay"},
    {"momentum nesterov nesterovs_momentum",
     .program = "train { optimizer = sgd(0.01, momentum = 0.9, nesterov = true) }"},
    {"betas beta_1 beta_2", .program = "train { optimizer = adam(betas = [0.9, 0.999]) }",
     .word = "betas"},
    {"solver optimiser optim", .program = "train { optimizer = adam }", .set = "optimizer=adam"},
    {"max_iter n_iter n_epochs num_epochs max_epochs iterations",
     .program = "train { epochs = 200 }", .set = "epochs=200"},
    {"n_estimators num_iterations num_boost_round num_trees", .program = "train { epochs = 200 }",
     .set = "epochs=200",
     .caveat = "netc trains networks, which have epochs in place of boosting rounds"},
    {"batch_size minibatch bs", .program = "train { batch = 32 }", .set = "batch=32"},
    {"early_stopping early_stopping_rounds early_stopping_round early_stop n_iter_no_change",
     .program = "train { patience = 10 }", .set = "patience=10"},
    {"clipnorm global_clipnorm clip_grad_norm max_grad_norm gradient_clip_val",
     .program = "train { clip = 1 }", .set = "clip=1"},
    {"random_state random_seed manual_seed", .program = "train { seed = 7 }", .set = "seed=7"},
    {"class_weight class_weights is_unbalance scale_pos_weight pos_weight",
     .program = "train { weight = balanced }", .set = "weight=balanced"},
    {"sample_weight sample_weights weight_column", .program = "train { weight = x }",
     .set = "weight=x"},
    {"bagging n_models BaggingClassifier BaggingRegressor", .program = "train { ensemble = 5 }",
     .set = "ensemble=5"},
    {"calibration CalibratedClassifierCV", .program = "train { calibrate = true }",
     .set = "calibrate=true"},
    {"fit compile training hyperparameters params", .program = "train { epochs = 200 }"},

    /* Held-out rows */
    {"test_size test_split test_fraction train_test_split", .program = "train { test = 0.3 }",
     .set = "test=0.3"},
    {"train_size", .program = "train { test = 0.3 }", .set = "test=0.3",
     .caveat = "netc takes the share that is held out"},
    {"validation_fraction validation_split validation_size val_size val_split eval_set",
     .program = "train { validation = 0.2 }", .set = "validation=0.2"},
    {"stratify stratified StratifiedKFold", .program = "train { split = random }",
     .set = "split=random", .word = "random"},
    {"groups group_by GroupKFold GroupShuffleSplit", .program = "train { split = by(patient) }",
     .word = "by"},
    {"TimeSeriesSplit", .program = "train { split = time(day) }", .word = "time"},

    /* The network */
    {"model layers Sequential MLP", .program = "network { dense(64) | relu }"},
    {"Linear fully_connected fc", .program = "network { dense(64) | relu }"},
    {"hidden_layer_sizes hidden_size hidden_units hidden units neurons out_features width",
     .program = "network { repeat(2, dense(128) | relu) }", .set = "width=128", .word = "n"},
    {"num_layers n_layers hidden_layers depth",
     .program = "network { repeat(3, dense(64) | relu) }", .set = "depth=3"},
    {"num_leaves max_depth", .program = "network { repeat(2, dense(128) | relu) }",
     .set = "width=128",
     .caveat = "netc trains networks, whose capacity is in the size of their layers"},
    {"activation", .program = "network { dense(64) | relu }", .set = "activation=relu"},
    {"swish", .program = "network { dense(64) | silu }"},
    {"logistic", .program = "network { dense(64) | sigmoid }"},
    {"dropout dropout_rate", .program = "network { dense(64) | relu | dropout(0.1) }", .word = "p"},
    {"colsample_bytree feature_fraction", .program = "network { dropout(0.2) | dense(64) | relu }",
     .set = "masking=0.2"},
    {"alpha l2 reg_lambda lambda_l2 kernel_regularizer regularization regularisation penalty",
     .program = "network { dense(64, l2 = 0.001) | relu }", .set = "decay=0.1", .word = "l2"},
    {"l1 reg_alpha lambda_l1", .program = "network { dense(64, l1 = 0.001) | relu }", .word = "l1"},
    {"kernel_initializer initializer", .program = "network { dense(64, init = he) | relu }",
     .word = "init"},
    {"xavier xavier_uniform glorot_uniform",
     .program = "network { dense(64, init = glorot) | relu }", .word = "glorot"},
    {"kaiming kaiming_normal he_normal", .program = "network { dense(64, init = he) | relu }",
     .word = "he"},
    {"use_bias fit_intercept", .program = "network { output(bias = false) }", .word = "bias"},
    {"GaussianNoise", .program = "network { noise(0.1) | dense(64) | relu }"},
    {"LayerNormalization", .program = "network { dense(64) | layernorm | relu }"},
    {"BatchNorm BatchNorm1d BatchNormalization",
     .program = "network { dense(64) | layernorm | relu }",
     .caveat = "netc has layer normalisation only"},
    {"conv Conv1d LSTM GRU RNN SimpleRNN", .program = "data { window = 8 }",
     .caveat = "netc has no convolutional or recurrent layers, but reads windows of a series"},
    {"LinearRegression LogisticRegression", .program = "network { }"},
    {"softmax log_softmax", .program = "outputs { y | classes }",
     .caveat = "leave it out, since classes get a softmax of their own"},

    /* Inputs */
    {"features preprocessing preprocess Pipeline ColumnTransformer",
     .program = "inputs { x | standardize; rest() }"},
    {"StandardScaler normalize normalise Normalization zscore",
     .program = "inputs { x | standardize; rest() }"},
    {"MinMaxScaler minmax", .program = "inputs { x | rescale; rest() }"},
    {"RobustScaler", .program = "inputs { x | robust; rest() }"},
    {"QuantileTransformer", .program = "inputs { x | quantile; rest() }"},
    {"OneHotEncoder get_dummies dummies", .program = "inputs { site | onehot; rest() }"},
    {"OrdinalEncoder LabelEncoder",
     .program = "inputs { site | ordinal([\"low\", \"high\"]); rest() }"},
    {"Embedding embedding_dim", .program = "inputs { site | embed(8); rest() }", .word = "n"},
    {"SimpleImputer imputer fillna", .program = "inputs { x | impute(mean); rest() }"},
    {"strategy", .program = "inputs { x | impute(how = mode); rest() }", .word = "how"},
    {"add_indicator MissingIndicator", .program = "inputs { x | impute(flag = true); rest() }",
     .word = "flag"},
    {"n_components", .program = "inputs { rest(number) | pca(1) }", .word = "n"},
    {"SelectKBest", .program = "inputs { rest(number) | select(10) }"},
    {"TfidfVectorizer CountVectorizer HashingVectorizer TextVectorization tfidf",
     .program = "inputs { site | text; rest() }"},
    {"monotonic_cst monotone_constraints", .program = "inputs { x | monotone(up); rest() }"},
    {"categorical categorical_feature categorical_features cat_features",
     .program = "data { category = [site] }", .set = "category=site"},
    {"sep delimiter", .program = "data { separator = \",\" }"},
    {"na_values", .program = "data { missing = [-999] }"},
    {"skiprows", .program = "data { skip = 0 }"},

    /* Outputs */
    {"target targets label labels", .program = "outputs { y }"},
    {"regression regressor MLPRegressor", .program = "outputs { y | standardize }"},
    {"classification classifier classify binary multiclass num_class MLPClassifier",
     .program = "outputs { y | classes }"},
    {"loss objective criterion", .program = "outputs { y | standardize | loss(mae) }",
     .caveat = "a stage on the target sets it, such as `poisson`, `gamma`, `classes` or `loss`"},
    {"mean_squared_error squared_error MSELoss",
     .program = "outputs { y | standardize | loss(mse) }", .word = "mse"},
    {"mean_absolute_error absolute_error L1Loss",
     .program = "outputs { y | standardize | loss(mae) }", .word = "mae"},
    {"HuberLoss SmoothL1Loss", .program = "outputs { y | standardize | loss(huber) }",
     .word = "huber"},
    {"log_loss binary_crossentropy categorical_crossentropy CrossEntropyLoss BCELoss bce",
     .program = "outputs { y | classes | loss(cross_entropy) }", .word = "cross_entropy"},
    {"label_smoothing", .program = "outputs { y | classes | loss(cross_entropy(smoothing = 0.1)) }",
     .word = "smoothing"},
    {"pos_label", .program = "outputs { y | classes(positive = 1) }", .word = "positive"},
    {"TunedThresholdClassifierCV threshold",
     .program = "outputs { y | classes(threshold = best(f1)) }"},
    {"PoissonRegressor", .program = "outputs { y | poisson }"},
    {"GammaRegressor", .program = "outputs { y | gamma }"},
    {"TweedieRegressor tweedie_variance_power", .program = "outputs { y | tweedie(power = 1.5) }",
     .word = "power"},
    {"QuantileRegressor", .program = "outputs { y | standardize | quantiles([0.1, 0.9]) }"},

    /* Options and commands */
    {"n_jobs jobs num_threads nthread num_workers", .option = "threads 2"},
    {"fit train", .command = "netc run MODEL.net DATA.csv"},
    {"warm_start init_model resume finetune",
     .command = "netc run MODEL.net DATA.csv --from OLD.netm", .option = "from OLD.netm"},
    {"predict_proba infer inference forecast", .command = "netc predict MODEL.netm DATA.csv"},
    {"score evaluate test", .command = "netc eval MODEL.netm DATA.csv"},
    {"cv cross_validate cross_val_score cross_validation KFold n_splits nfold folds",
     .command = "netc cv MODEL.net DATA.csv --folds 5", .option = "folds 5"},
    {"cross_val_predict", .command = "netc cv MODEL.net DATA.csv --predictions FILE"},
    {"search grid_search GridSearchCV RandomizedSearchCV n_trials trials",
     .command = "netc tune MODEL.net DATA.csv --trials 5", .option = "trials 5"},
    {"learning_curve", .command = "netc curve MODEL.net DATA.csv"},
    {"importance feature_importances permutation_importance partial_dependence",
     .command = "netc explain MODEL.netm DATA.csv"},
    {"shap pred_contrib", .command = "netc explain MODEL.netm DATA.csv --rows"},
    {"export convert compile", .command = "netc emit MODEL.netm"},
    {"onnx", .command = "netc emit MODEL.netm --format onnx"},
    {"summary", .command = "netc inspect MODEL.netm"},
    {"describe", .command = "netc inspect DATA.csv"},
};

/* Whether `name` is the first of `names`. */
static bool leads(const char *names, const char *name)
{
    for (;; names++, name++) {
        names += strspn(names, "_");
        name += strspn(name, "_-");
        if (*names == ' ' || !*names)
            return !*name;
        if (ascii_lower(*names) != ascii_lower(*name))
            return false;
    }
}

static unsigned meanings_of(const UsualName *it)
{
    if (it->program)
        return MEANS_PROGRAM | (it->set ? MEANS_SET : 0);
    return it->command ? MEANS_COMMAND : MEANS_OPTION;
}

static const UsualName *find(const char *name, unsigned meanings)
{
    for (const UsualName *it = usual_names; it < usual_names + COUNT_OF(usual_names); it++) {
        if (!(meanings & meanings_of(it)))
            continue;
        for (const char *names = it->names; *names; names += strspn(names, " ")) {
            if (leads(names, name))
                return it;
            names += strcspn(names, " ");
        }
    }
    return NULL;
}

/* What is neither a setting nor the table reader's is a `let` of the default recipe. */
static const char *set_advice(const Diagnostics *diags, const char *set)
{
    const char *name = string_copy(diags->arena, set, strcspn(set, "="));
    return setting_find(name) || table_option_find(name)
               ? option_advice(diags, ", or use `{set %s}`", set)
               : option_advice(diags, "; or, to keep the default recipe, use `{set %s}`", set);
}

/* A program that calls the library has no command line, and so no `--help`. */
static bool takes_commands(const Diagnostics *diags)
{
    return !diags->spell || *option_advice(diags, "{help}");
}

bool hint_usual_name(Diag *diag, const Diagnostics *diags, const char *name, unsigned meanings)
{
    const UsualName *it = find(name, meanings);
    if (!it)
        return false;
    /* Where `--set` has just refused a `let` of the recipe, the recipe is not in use. */
    bool offers_set = it->set && (meanings != MEANS_ANYTHING ||
                                  !starts_with(it->set, string_format(diags->arena, "%s=", name)));
    if (it->command && takes_commands(diags))
        diag_help(diag, "use `%s`", it->command);
    else if (it->option)
        diag_help(diag, "%s", option_advice(diags, "use `{%s}`", it->option));
    else if (it->program)
        diag_help(diag, "%s%swrite `%s`%s", it->caveat ? it->caveat : "", it->caveat ? ": " : "",
                  it->program, offers_set ? set_advice(diags, it->set) : "");
    return diag->help != NULL;
}

const char *usual_name_translate(const char *name)
{
    const UsualName *it = find(name, MEANS_PROGRAM);
    return it && it->word ? it->word : name;
}
