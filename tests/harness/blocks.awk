# Turns a Markdown page into a shell script that tries its fenced blocks by the functions of page.sh.
# Each piece of a block is saved in the folder `pieces`, under the number of its first line.

function refuse(message) {
    printf "fail \"$PAGE:%d: %s\"\n", NR, message
}

function open_piece() {
    close(piece)
    piece = pieces "/" NR
    printf "" >piece
}

function open_block(    i) {
    language = $1
    file = table = varies = excused = ""
    for (i = 2; i <= NF; i++) {
        if ($i ~ /^file=[A-Za-z0-9_.-]+$/) file = substr($i, 6)
        else if ($i ~ /^table=[A-Za-z0-9_.\/-]+$/) table = substr($i, 7)
        else if ($i == "varies") varies = $i
        else if ($i == "fragment" || $i == "unrun") excused = $i
        else refuse("this block has an unknown mark")
    }
    open_piece()
    commands = 0
    if (excused) print "excuse", NR, excused
    else if (file) print "save_block", NR, file
    else if (language == "net" && table) print "train_block", NR, table
    else if (language != "console") refuse("nothing tests this block; see tests/README.md")
}

function take_command() {
    open_piece()
    print substr($0, 3) >(piece ".sh")
    close(piece ".sh")
    print "run_command", NR, varies
    commands++
}

!fence && match($0, /^[ >]*(```+|~~~+)/) {
    fence = substr($0, 1, RLENGTH)
    indent = match(fence, /[`~]/) - 1
    $0 = substr($0, length(fence) + 1)
    open_block()
    next
}
!fence { next }
$0 == fence {
    fence = ""
    next
}
{ $0 = substr($0, indent + 1) }
language == "console" && !excused && !file {
    if (/^\$ /) {
        take_command()
        next
    }
    if (!commands) refuse("this output has no command")
}
{ print >piece }

END { if (fence) refuse("a block is never closed") }
