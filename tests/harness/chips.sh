# Links generated C into an image for each processor that `device` can name, and measures that.
. "$TESTS_DIR/harness/generated_c.sh"

# compile_for CPU FLAG...
compile_for() {
    _cpu=$1
    shift
    set -- -ffunction-sections -fdata-sections -Wl,--gc-sections "$@"
    case $_cpu in
    cortex_m0) arm-none-eabi-gcc -mcpu=cortex-m0 --specs=nano.specs "$@" ;;
    cortex_m4) arm-none-eabi-gcc $CORTEX_M4 --specs=nano.specs "$@" ;;
    riscv32) riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32 --specs=picolibc.specs "$@" ;;
    avr) avr-gcc -mmcu=atmega1284p "$@" ;;
    esac
}

# has_compiler_for CPU: if it is not installed, the test can end as a skip at best.
has_compiler_for() {
    echo '#include <math.h>' | compile_for "$1" -E - >/dev/null 2>&1 ||
        { skip_part "there is no compiler for $1" && false; }
}

# link_image CPU: model.elf holds model_predict and all that it needs, and nothing else; or for a
# series, model_push and a state.  A model that learns also has those functions, and its weights.
link_image() {
    if grep -q model_push model.h; then
        printf '#include "model.h"\nmodel_state state;\n' >state.c
        set -- "$1" state.c -Wl,-e,model_push,-u,model_reset,-u,state
    else
        set -- "$1" -Wl,-e,model_predict
    fi
    if grep -q model_learn model.h; then
        printf '#include "model.h"\nmodel_weights weights;\n' >weights.c
        set -- "$@" weights.c -Wl,-u,weights,-u,model_init_weights,-u,model_learn,-u,model_predict_learnt
    fi
    compile_for "$@" -Os -nostartfiles -DMODEL_STACK_LIMIT=65536 model.c -lm -o model.elf
}

# binutil CPU TOOL ARGUMENT...
binutil() {
    case $1 in
    cortex*) _prefix=arm-none-eabi ;;
    riscv32) _prefix=riscv64-unknown-elf ;;
    avr) _prefix=avr ;;
    esac
    _tool=$_prefix-$2
    shift 2
    "$_tool" "$@"
}

# image_size CPU: that image's flash and RAM.  The stack is that of the deepest chain of calls.
image_size() {
    {
        binutil "$1" size -A model.elf
        binutil "$1" objdump -d --no-show-raw-insn model.elf
    } | LC_ALL=C awk -v cpu="$1" '
        function number(text, value, i) {
            if (text !~ /^0x/) return text + 0
            for (i = 3; i <= length(text); i++)
                value = 16 * value + index("0123456789abcdef", tolower(substr(text, i, 1))) - 1
            return value
        }
        function depth(name, callees, i, most, below) {
            if (visiting[name]) return 0
            visiting[name] = 1
            for (i = split(calls[name], callees, " "); i > 0; i--)
                if ((below = depth(callees[i])) > most) most = below
            visiting[name] = 0
            return frame[name] + most
        }
        /^\.(text|s?rodata|s?data|ARM.exidx)/ { flash += $2 }
        /^\.(s?data|t?s?bss)/ { globals += $2 }
        /^[0-9a-f]+ <[^.].*>:$/ { name = substr($2, 2, length($2) - 3); frame[name] = 2 * (cpu == "avr") }
        $2 ~ /^(push|stmdb)/ { frame[name] += cpu == "avr" ? 1 : 4 * (NF - 2 - ($3 == "sp!,")) }
        $2 == "vpush" { split($3, ends, /[^0-9]+/); frame[name] += 8 * (ends[3] ? ends[3] - ends[2] + 1 : 1) }
        $2 ~ /^sub/ && $3 == "sp," { frame[name] += substr($($4 == "sp," ? 5 : 4), 2) }
        # Thumb-1 loads the size of a large frame, as a negative word.
        $2 == "add" && $3 == "sp," && $4 ~ /^r/ { has_large_frame[name] = 1 }
        $2 == ".word" && has_large_frame[name] == 1 && $3 ~ /^0xffff/ && !(name in large) {
            frame[name] += large[name] = 65536 - number("0x" substr($3, 7))
        }
        $2 ~ /^add/ && $3 ~ /^sp,sp,-/ { frame[name] += substr($3, 8) }
        $2 == "in" && $3 == "r28," { opening = 3 }
        opening-- > 0 && $2 ~ /^s(biw|ubi)$/ && $3 == "r28," { frame[name] += number($4); opening = 1 }
        opening >= 0 && $2 == "sbci" && $3 == "r29," { frame[name] += 256 * number($4) }
        opening >= 0 && $2 == "dec" && $3 == "r29" { frame[name] += 256 }
        $2 == "rcall" && $3 == ".+0" { frame[name] += 2 }
        $2 ~ /^(b|j|r?call|r?jmp)/ && $NF ~ /^<[^+.]*(\.[a-z]+\.[0-9]+)*>$/ {
            calls[name] = calls[name] " " substr($NF, 2, length($NF) - 2)
        }
        END {
            calls["caller"] = "model_predict model_push model_learn model_predict_learnt"
            print flash, globals + depth("caller")
        }'
}
