#!/bin/sh
# Prints the man page, made of what the command's --help says.
#
#     man_page.sh BOTWRIGHT
set -eu

botwright=$1

# Turns a help text into roff. Its rows are "  NAME  text" or "  [-x, ]--NAME [VALUE] text".
typeset_help() {
    sed -E -e '/^$/d' -e '/^  -h, --help /d' \
        -e 's/\\/\\e/g' -e "s/'/\\\\(aq/g" -e 's/^\./\\\&./' \
        -e 's/^Usage: botwright ([a-z]+)(.*)/.SS "\1\2"/' \
        -e 's/^Example: (.*)/.PP\nExample:\n.RS\n.EX\n\1\n.EE\n.RE/' \
        -e 's/^  ((-., )?[^ ]+)( [^ ]+)? +(.*)/.TP\n\\fB\1\\fI\3\\fR\n\\\&\4/' \
        -e 's/-/\\-/g'
}

overview=$("$botwright" --help)

cat <<PAGE
.TH BOTWRIGHT 1 "" "$("$botwright" --version)" "User Commands"
.ad l
.nh
.SH NAME
botwright \- game bots built from state machines
.SH SYNOPSIS
.B botwright
.I COMMAND
.RI [ OPTIONS ]
.SH DESCRIPTION
Plays bots on an embedded arena or a real game server, explains their decisions, compares them in
tournaments, and checks and converts their machines.
Results go to standard output, and messages to standard error.
Each command takes
.BR \-\-help .
.SH OPTIONS
$(printf '%s\n' "$overview" | grep '^  -' | typeset_help)
.SH COMMANDS
PAGE

for command in $(printf '%s\n' "$overview" | sed -En 's/^  ([a-z]+) .*/\1/p'); do
    "$botwright" "$command" --help | typeset_help
done

cat <<'PAGE'
.SH ENVIRONMENT
.TP
.BR CC ", " CFLAGS
The compiler and its options, for a bot that is given as C.
.SH FILES
A command replaces only a file that it could have written itself, and only with a whole new one.
With
.B \-\-force
it replaces any file but its own inputs and its other outputs.
.SH EXIT STATUS
0 for success, 1 when the input or the run failed, and 2 for wrong usage.
.SH SEE ALSO
The manual, which begins at
.I share/doc/botwright/README.md
under the prefix of the installation.
PAGE
