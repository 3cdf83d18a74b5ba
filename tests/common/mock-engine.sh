# An engine for the tests of the match runner: sh mock-engine.sh ON_START ON_MOVE...
#
# Each argument is a shell command. The first answers START and RESTART, and the others answer a
# game's move requests in turn, the last one again and again. They can read $line, the request.
# If MOCK_LOG is set, all input is appended to that file. ABOUT gets no answer, and END is ignored.
on_start=$1
shift
while read -r line; do
    [ -z "${MOCK_LOG:-}" ] || printf '%s\n' "$line" >>"$MOCK_LOG"
    case $line in
    START* | RECTSTART* | RESTART)
        turn=0
        eval "$on_start"
        ;;
    BEGIN | TURN* | DONE | PLAY*)
        [ "$turn" -eq $# ] || turn=$((turn + 1))
        eval "action=\${$turn}"
        eval "$action"
        ;;
    esac
done
