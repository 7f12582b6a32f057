# Tells Doxygen two things that a reader of a header sees by the layout: the first comment is the
# file's, and a comment covers every function down to the next empty line.
NR == 1 { print "/// \\file" }
/^\/\/\// { gsub(/<botwright/, "\\<botwright"); comment = (in_comment ? comment : "") $0 "\n" }
/^$/ { comment = "" }
/^(FSM|BOT)_API/ && !in_comment { printf "%s", comment }
{ in_comment = /^\/\/\//; print }
