# Prints "A B" for each module A that includes a module B, as tsort wants it. x.c and x.h are one.
function module_of(path) {
    sub(/^(src|include)\//, "", path)
    sub(/\.[ch]$/, "", path)
    return path
}

/^# *include *("|<cleave\/)/ {
    split($0, quoted, /["<>]/)
    print module_of(FILENAME), module_of(quoted[2])
}
