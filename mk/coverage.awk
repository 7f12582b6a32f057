# Sums gcovr's CSV up by top folder, and fails if a figure is below its floor.
#
#     awk -v folders='fsm bot' -v floors='fsm=95 overall=85' -f coverage.awk lines.csv

BEGIN { FS = "," }

NR > 1 {
    split($1, path, "/")
    lines[path[1]] += $2
    run[path[1]] += $3
    lines["overall"] += $2
    run["overall"] += $3
}

END {
    for (i = split(floors, words, /[ =]/); i > 0; i -= 2)
        least[words[i - 1]] = words[i]
    count = split(folders " overall", names, " ")
    for (i = 1; i <= count; i++) {
        name = names[i]
        percent = lines[name] ? 100 * run[name] / lines[name] : 0
        printf "%-12s %5.1f%%  %5d of %5d lines", name, percent, run[name], lines[name]
        if (percent < least[name]) {
            printf ", below the floor of %d%%", least[name]
            failed = 1
        }
        print ""
    }
    exit failed
}
