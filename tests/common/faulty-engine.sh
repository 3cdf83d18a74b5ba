# A sound engine with a fault put in: sh faulty-engine.sh ENGINE ON_INPUT ON_OUTPUT
#
# ON_INPUT is a shell command that sees each line on its way to the engine, and ON_OUTPUT each line
# on its way back. They can change $line, drop it with `continue`, or `say` something themselves.
exec 3>&1
say() { printf '%s\n' "$*" >&3; }
while read -r line; do
    eval "$2"
    printf '%s\n' "$line"
    [ "$line" != END ] || break
done | "$1" | while read -r line; do
    eval "$3"
    say "$line"
done
