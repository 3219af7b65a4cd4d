#!/bin/sh
# The Claude Code plugin's hook, which hooks.json calls with `start` at a session start. It runs the user's own
# context-hooks, or else one that it installs from the plugin's copy of the source. It always exits 0.

root=$CLAUDE_PLUGIN_ROOT
data=$CLAUDE_PLUGIN_DATA
venv=$data/venv
bin=$data/bin # Holds only context-hooks, so that the environment's python and pip stay off the PATH.

find_python() {
  for python in python3 python python3.15 python3.14 python3.13 python3.12 python3.11; do
    "$python" -I -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2> /dev/null && return 0
  done
  echo "Python 3.11 or newer was not found."
  return 1
}

# An environment that works is updated in place, so a failed update leaves the earlier version running.
install_package() {
  if ! "$venv/bin/python" -I -c 'import pip' 2> /dev/null; then
    find_python || return 1
    "$python" -I -m venv --clear "$venv" || return 1
  fi
  if [ "$CONTEXT_HOOKS_OFFLINE" = 1 ]; then
    export PIP_NO_INDEX=1
  fi
  "$venv/bin/python" -I -m pip install --no-input --disable-pip-version-check "$root" || return 1
  mkdir -p "$bin" && ln -sf "$venv/bin/context-hooks" "$bin/context-hooks"
}

# Whether the marker file $1 was written for this copy of the plugin.
is_marked() {
  [ "$(cat "$data/$1" 2> /dev/null)" = "$release" ]
}

mark() {
  echo "$release" > "$data/$1"
}

# Whether the file $1 is more than $2 minutes old.
is_older() {
  [ -n "$(find "$data/$1" -prune -mmin "+$2" 2> /dev/null)" ]
}

# Fails if this copy of the plugin could not be installed. That is tried at most once a day.
ensure_installed() {
  # The system's Python may have been replaced since.
  if is_marked installed && "$venv/bin/python" -I -c 'import context_hooks' 2> /dev/null; then
    return 0
  fi
  if is_older lock 10; then
    rmdir "$data/lock" # An install that was killed left it.
  fi
  if [ -d "$data/lock" ]; then
    return 0 # Another session is installing.
  fi
  if is_marked tried && ! is_older tried 1440; then
    return 1
  fi
  mkdir "$data/lock" || return 0
  mark tried
  install_package < /dev/null > "$data/install.log" 2>&1
  status=$?
  if [ "$status" = 0 ]; then
    mark installed
    rm -f "$data/tried" "$data/reported"
  fi
  rmdir "$data/lock"
  return "$status"
}

report_failure() {
  folder=$(printf '%s' "$data" | sed 's/[\\"]/\\&/g')
  text="context-hooks: the plugin could not install its program, so the files may not be guarded."
  text="$text It needs Python 3.11 or newer, with venv, and a package index. The reason is in $folder/install.log."
  text="$text It tries again once a day, or in the next session after $folder/tried is deleted."
  printf '{"systemMessage": "%s", ' "$text"
  printf '"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": "%s"}}\n' "$text"
}

# Lets the model's shell run the commands that the messages suggest.
share_path() {
  folder=$(printf '%s' "$bin" | sed 's/[\\"$`]/\\&/g')
  printf 'export PATH="$PATH:%s"\n' "$folder" >> "$CLAUDE_ENV_FILE"
}

PATH=$PATH:$bin
program=$(command -v context-hooks)
if [ "$1" = start ] && [ "${program:-$bin/context-hooks}" = "$bin/context-hooks" ] && mkdir -p "$data"; then
  release=$({ echo "$root" && cat "$root/.claude-plugin/plugin.json"; } | cksum)
  if [ -n "$CLAUDE_ENV_FILE" ]; then
    share_path
  fi
  if ! ensure_installed && ! is_marked reported; then
    mark reported
    report_failure
    exit 0
  fi
fi
if command -v context-hooks > /dev/null; then
  context-hooks agent-hook
fi
exit 0
