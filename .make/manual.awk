# Turns a page of docs/ into a man page. It knows the Markdown that those pages use, and no more.

function plain(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    return "\\&" text
}

function styled(text) {
    while (match(text, /\[[^][]*\]\([^)]*\)/)) {
        link = substr(text, RSTART + 1, RLENGTH - 1)
        sub(/\].*/, "", link)
        text = substr(text, 1, RSTART - 1) link substr(text, RSTART + RLENGTH)
    }
    gsub(/`data\//, "`share/permbench/", text)
    gsub(/\*\*/, "", text)
    text = plain(text)
    while (sub(/`/, "\\fB", text))
        sub(/`/, "\\fR", text)
    return text
}

NR == 1 {
    printf ".TH %s 5 \"\" \"permbench %s\"\n.SH NAME\n%s \\- %s\n.SH DESCRIPTION\n", toupper(name), version, name, tolower(substr($0, 3))
    next
}
/^```/ { print (in_code = !in_code) ? ".RS 4\n.nf" : ".fi\n.RE"; next }
in_code { print plain($0); next }
/^## / { print ".SH " toupper(substr($0, 4)); next }
/^\|/ {
    if (++table_line <= 2)
        next
    count = split(substr($0, 3, length($0) - 4), cells, / \| /)
    print ".TP\n" styled(cells[1])
    for (i = 2; i <= count; i++)
        print styled(cells[i] (i < count ? ";" : ""))
    next
}
/^- / { print ".IP \\(bu 2\n" styled(substr($0, 3)); next }
/^$/ { table_line = 0; print ".PP"; next }
{ sub(/^ +/, ""); print styled($0) }
