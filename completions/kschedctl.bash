# shellcheck shell=bash
# bash completion for kschedctl. The program says what may stand at the cursor; no word of the line is ever evaluated.

# Splits $1 into `words` as the shell would, without expanding anything. Of the last word, `quote` is the quote that is
# still open, and `kept` the length of the start that readline does not replace.
_kschedctl_split() {
  local text=$1 word='' letter i
  words=() quote='' kept=0
  for ((i = 0; i < ${#text}; i++)); do
    letter=${text:i:1}
    if [[ $letter == "$quote" ]]; then
      quote='' kept=$unquoted
    elif [[ $letter == \\ && (-z $quote || ($quote == \" && ${text:i+1:1} == [\\\"\$\`])) ]]; then
      i=$((i + 1))
      word+=${text:i:1}
    elif [[ -n $quote ]]; then
      word+=$letter
    elif [[ $letter == [\"\'] ]]; then
      local unquoted=$kept
      quote=$letter kept=${#word}
    elif [[ $letter == [[:space:]] ]]; then
      [[ -n $word ]] && words+=("$word")
      word='' kept=0
    else
      word+=$letter
      [[ $letter == [=:] && $COMP_WORDBREAKS == *"$letter"* ]] && kept=${#word}
    fi
  done
  words+=("$word")
}

_kschedctl() {
  local words quote kept after=() lines line special flag=''
  if [[ ${COMP_LINE:COMP_POINT} =~ [[:space:]](.*) ]]; then
    _kschedctl_split "${BASH_REMATCH[1]} "
    after=("${words[@]:0:${#words[@]}-1}")
  fi
  _kschedctl_split "${COMP_LINE:0:COMP_POINT}"
  [[ ${words[-1]} == -*=* ]] && flag=${words[-1]%%=*}=
  mapfile -t lines < <("${1/#\~\//$HOME/}" __complete --after ${#after[@]} -- "${words[@]:1}" "${after[@]}" 2>/dev/null)
  COMPREPLY=()
  ((${#lines[@]} > 0)) || return 0
  case ${lines[-1]} in
    :0) compopt -o default ;;
    :6) compopt -o nospace ;;
    :16) compopt -o dirnames ;;
  esac
  for line in "${lines[@]:0:${#lines[@]}-1}"; do
    line=$flag${line%%$'\t'*}
    line=${line:kept}
    if [[ $line == *[![:alnum:]_./=,:-]* ]]; then
      case $quote in
        \') line=${line//\'/"'\\''"} ;;
        \") for special in \\ \" \$ \`; do line=${line//"$special"/"\\$special"}; done; line=${line//!/\"\\!\"} ;;
        *) printf -v line %q "$line" ;;
      esac
    fi
    COMPREPLY+=("$line")
  done
}

complete -F _kschedctl kschedctl kubectl-sched
