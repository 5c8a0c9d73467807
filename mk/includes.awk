# Checks that includes point one way: a folder of src/ uses itself, the public headers and the
# folders that are listed for it here.
BEGIN {
    uses["base"] = ""
    uses["geometry"] = "base"
    uses["raster"] = uses["scene"] = "geometry base"
    uses["bsp"] = uses["section"] = "scene " uses["scene"]
    uses["bake"] = "bsp " uses["bsp"]
    uses["compiled"] = "bake " uses["bake"]
    uses["frame"] = "raster section compiled " uses["compiled"]
    uses["traverse"] = uses["vector"] = uses["import"] = uses["sdl"] = "frame " uses["frame"]
    uses["export"] = "vector " uses["vector"]
    uses["render"] = "traverse " uses["export"]
    uses["compare"] = "render " uses["render"]
    uses["helper"] = "import"
    uses["assimp"] = uses["draco"] = "helper import"
    uses["cli"] = ""
    uses["viewer"] = "cli"
    uses["python"] = "cli compiled " uses["compiled"]
}

function complain(fault) {
    printf "%s:%d: %s\n", FILENAME, FNR, fault
    failed = 1
}

FNR == 1 {
    split(FILENAME, path, "/")
    own = path[2]
    if (!(own in uses))
        complain("src/" own " has no place in mk/includes.awk")
}

/^# *include *"/ {
    split($0, quoted, "\"")
    if (split(quoted[2], path, "/") < 2 || quoted[2] ~ /\.\./)
        complain("name " quoted[2] " by its path from src/")
    else if (!index(" " own " " uses[own] " ", " " path[1] " "))
        complain("src/" own " may not use src/" path[1])
}

/^# *include *<(SDL|cleave\/sdl\.h)/ && own != "sdl" && own != "viewer" {
    complain("only the adaptor and the viewer may use SDL2")
}

END { exit failed }
