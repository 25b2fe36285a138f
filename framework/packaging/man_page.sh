#!/usr/bin/env bash
# man_page.sh PROGRAM FILE: writes the gzipped man page, with the commands and options of --help.
set -euo pipefail

help=$("$1" --help | sed -E 's/\\/\\e/g; s/ \[ (--[a-z]+) \]/, \1/')

# entries HEADING TERM: the lines below a heading of the help, as tagged paragraphs.
entries() {
    sed -n "/^$1:/,/^\$/{/^ /p}" <<<"$help" |
        sed -E "s/^  ($2) +/.TP\n\\\\fB\1\\\\fR\n/; s/^ +//; s/-/\\\\-/g"
}

mkdir -p "$(dirname "$2")"
gzip -9n >"$2" <<PAGE
.TH KNOCKON 1 "" "$("$1" --version)" "User Commands"
.SH NAME
knockon \\- find knock-on delays in process event logs
.SH SYNOPSIS
.B knockon
.IR COMMAND " [" OPERAND "...] [" OPTION ...]
.SH DESCRIPTION
A knock-on delay is a hold-up in one step of a process that spreads to other steps and cases.
knockon finds them by running a pipeline: stages from plugins, wired together in a TOML file.
.PP
$(grep '^LOG ' <<<"$help")
.SH COMMANDS
$(entries Commands 'knockon [a-z-]+( [^ a-z][^ ]*)*')
.SH OPTIONS
$(entries Options '-[^ ]+( [^ a-z][^ ]*)*')
.SH EXIT STATUS
$(sed -n 's/^Exit status: //p' <<<"$help")
.SH ENVIRONMENT
.TP
.B KNOCKON_PLUGIN_PATH
More directories to load plugins from, with colons between them.
.SH EXAMPLES
.EX
knockon analyze orders.csv \\-o results
knockon run perrcas permits.xes.gz \\-\\-set outliers.threshold=4
.EE
.SH SEE ALSO
The manual in
.IR share/doc/knockon ,
below the directory where knockon is installed.
PAGE
