# Reads `ctest --verbose` and prints "PASSED FAILED SKIPPED". A cmocka program counts as its cases,
# any other test as one. The output of each test that failed goes to stderr.

/^[0-9]+: / {
    test = $1 + 0
    if ($0 !~ /\[ RUN      \]|\[       OK \]/)
        output[test] = output[test] "    " substr($0, length($1) + 2) "\n"
    if (/\[ RUN      \]/) { started[test]++; latest[test] = $NF }
    if (/\[       OK \]/) good[test]++
    if (/\[==========\] [0-9]+ test\(s\) run/) latest[test] = ""
    if (/\[  SKIPPED \] [A-Za-z_]/ && $NF == latest[test] && !((test, $NF) in was_skipped)) {
        was_skipped[test, $NF] = 1
        left_out[test]++
    }
}

/^ *[0-9]+\/[0-9]+ +Test +#[0-9]+: / {
    test = substr($3, 2) + 0
    passed += good[test]
    skipped += left_out[test]
    if (/\*\*\*Skipped/) {
        skipped += !left_out[test]
    } else if (/ Passed +[0-9.]+ sec/) {
        passed += !started[test]
    } else {
        bad = started[test] - good[test] - left_out[test]
        failed += (bad > 0 ? bad : 1)
        printf "%s\n%s", $0, output[test] > "/dev/stderr"
        if (latest[test] != "")
            printf "    (the last case to start was %s)\n", latest[test] > "/dev/stderr"
    }
}

END { print passed + 0, failed + 0, skipped + 0 }
