# fish completion for kschedctl. The program says what may stand at the cursor; no word of the line is ever evaluated.

function __kschedctl_complete
    set -l before (commandline --current-process --tokenize --cut-at-cursor)
    set -l typed (commandline --current-token --cut-at-cursor | string unescape)
    set -l program (string replace -r '^~/' $HOME/ -- $before[1])
    command -q $program; or return
    set -l lines ($program __complete -- $before[2..] "$typed" 2>/dev/null)
    set -l flag (string match -r -- '^-[^=]*=' "$typed")
    set -l value (string replace -r -- '^-[^=]*=' '' "$typed")
    switch "$lines[-1]"
        case :0
            set lines (__fish_complete_path "$value")
        case :16
            set lines (__fish_complete_directories "$value")
        case '*'
            set -e lines[-1]
    end
    string join -- \n "$flag"$lines
end

complete --command kschedctl --no-files --arguments '(__kschedctl_complete)'
complete --command kubectl-sched --wraps kschedctl
