# Adds up the logs of the test programs. One that fails without naming a test counts as one failure.
FNR == 1 { bad = 0 }
/^[0-9]+%: Checks: / { bad = $5 + $7; passed += $3 - bad; failed += bad }
/^[0-9]+ (passed|failed|errors?).* in [0-9.]+s/ { # pytest's last line.
    for (i = 1; i < NF; i++) {
        passed += $(i + 1) ~ /^passed/ ? $i : 0
        bad += $(i + 1) ~ /^(failed|error)/ ? $i : 0
    }
    failed += bad
}
/^exit status / && $3 != 0 && !bad { failed++ }
END {
    printf "%d passed, %d failed\n", passed, failed
    exit failed || !passed
}
