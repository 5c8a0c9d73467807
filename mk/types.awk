# Checks that no two types share a name, so that a search for one finds nothing else. It relies on
# the layout that clang-format gives.
function note(name) {
    if (!(name in home))
        home[name] = FILENAME
    if (home[name] == FILENAME || (name, FILENAME) in reported)
        return
    # Each instruction set has its own version of the kernels' types.
    if (home[name] ~ /^src\/raster\/isa\// && FILENAME ~ /^src\/raster\/isa\//)
        return
    printf "%s:%d: %s also names a type in %s\n", FILENAME, FNR, name, home[name]
    reported[name, FILENAME] = failed = 1
}

function last_word(text) {
    sub(/.*[^A-Za-z0-9_]/, "", text)
    return text
}

{
    sub(/ *\/\/.*/, "")
    sub(/ __attribute__\(\(.*\)\)/, "")
}

# The tag of a definition, at any depth.
match($0, /(struct|union|enum) [A-Za-z0-9_]+ \{/) { note(last_word(substr($0, RSTART, RLENGTH - 2))) }

# A forward declaration defines nothing.
/^typedef (struct|union) [A-Za-z0-9_]+ [A-Za-z0-9_]+;$/ && $3 ";" == $4 { next }

/^typedef .*\{$/ { in_typedef = 1 }

# The name ends the declaration, or comes before a function's parameters or an array's size.
(/^typedef / && !/\{$/) || (/^}/ && in_typedef) {
    in_typedef = 0
    sub(/CLV_ARRAY\([^)]*\)/, "")
    sub(/.*}/, "")
    sub(/\(\*/, " ")
    sub(/[()[;].*/, "")
    if (last_word($0) != "")
        note(last_word($0))
}

END { exit failed }
