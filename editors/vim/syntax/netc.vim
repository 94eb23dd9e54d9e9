" Written from the compiler's tables by `make update-generated`.
if exists('b:current_syntax')
  finish
endif

syntax match netcChoice /\v<%(pi|number|category|date|mean|median|mode|random|autoassoc|best|f1|recall|cost|glorot|sparse|sparse_glorot|he|lecun|uniform|normal|zeros|cross_entropy|sse|deviance|pinball|sd|min|max|range|sum|rms|latest|slope|skewness|kurtosis|change|crossings|above|log_sd|log_change|log_kurtosis|up|down|quick|thorough|sgd|adam|adamw|lbfgs|cosine|step|all|auto|ordered|by|time|balanced|float32|bfloat16|months|working_days|days|hours|minutes|seconds|cortex_m0|cortex_m4|riscv32|avr|integer|last|true|false|none)>/
highlight default link netcChoice Constant
syntax match netcFunction /\v<%(if|min|max|learn|abs|sqrt|exp|expm1|log|log1p|sigmoid|tanh|sin|cos|atan|erf|floor|clip|softsign|relu|leaky_relu|prelu|elu|selu|gelu|silu|hardswish|softplus|mish|mse|mae|huber)>/
highlight default link netcFunction Function
syntax match netcStage /\v<%(raw|auto|drop|center|standardize|rescale|impute|is_missing|onehot|classes|days|day_of_year|weekday|time_of_day|cyclic|dense|output|dropout|noise|repeat|interval|loss|robust|quantile|periodic|embed|spline|shortcut|scale|layernorm|residual|ordinal|pca|svd|glyph|entropy|valid|as_missing|is_value|keep_sign|select|weigh|steps|lag|diff|ema|relative|ahead|window|samples|stats|spectrum|kernels|poisson|gamma|tweedie|quantiles|monotone|text)>/
highlight default link netcStage Type
syntax match netcSelector /\v<%(rest|like)>\ze\s*[(]\=@!/
highlight default link netcSelector Special
syntax match netcSetting /\v<%(effort|optimizer|epochs|batch|validation|test|split|weight|patience|min_epochs|goal|clip|precision|ensemble|min_gain|ridge|calibrate|average|seed|series|time|step|window|hop|stride|season|cpu|arithmetic|flash|ram|learn|separator|decimal|header|skip|encoding|dates|missing|category|number|text)>\ze\s*[=]\=@!/
highlight default link netcSetting Label
syntax match netcBlock /\v<%(inputs|outputs|network|train|data|device)>\ze\s*[{]\=@!/
highlight default link netcBlock Structure

syntax keyword netcKeyword and or not
syntax match netcKeyword /\v<%(let|fn|in)>\ze\s+%(\k|[-`[(.])/
syntax match netcPipe /|/
syntax match netcNumber /\v%(<\d+%(\.\d+)?|\.@1<!\.\d+)%([eE][-+]?\d+)?>/
syntax match netcString /\v"%([^"\\]|\\.)*"?/
syntax match netcColumn /\v`%([^`\\]|\\.)*`?/
syntax match netcComment /#.*/ contains=@Spell
highlight default link netcKeyword Keyword
highlight default link netcPipe Operator
highlight default link netcNumber Number
highlight default link netcString String
highlight default link netcColumn Identifier
highlight default link netcComment Comment

let b:current_syntax = 'netc'
