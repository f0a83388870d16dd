#include "cli/Syntax.h"

#include <fmt/format.h>

namespace cruller::cli {
namespace {

/// Where it offers nothing, bash completes the names of files.
constexpr std::string_view script =
    R"sh(# Completion of cruller for bash, written by `cruller completion`.
_cruller() {{
  local word=$2 previous=$3 offers='' i
  COMPREPLY=()
  for ((i = 2; i < COMP_CWORD; ++i)); do
    [[ ${{COMP_WORDS[i]}} == -- ]] || continue
    if declare -F _command_offset >/dev/null; then
      _command_offset $((i + 1))
    elif ((i + 1 == COMP_CWORD)); then
      mapfile -t COMPREPLY < <(compgen -c -- "$word")
    fi
    return
  done
  case "${{COMP_WORDS[1]}} $previous $COMP_CWORD $word" in
  *" 1 $word") offers='{commands} --help --version' ;;
{cases}  esac
  mapfile -t COMPREPLY < <(compgen -W "$offers" -- "$word")
}}
complete -o default -F _cruller cruller
)sh";

std::string casesOf(const CommandSyntax& command) {
  std::string cases, names = command.runsApplication ? "-- --help" : "--help";
  for (const OptionSyntax& option : command.options)
    for (const std::string& name : option.names) {
      names += ' ' + name;
      if (!option.choices.empty())
        cases += fmt::format("  '{} {} '*) offers='{}' ;;\n", command.name, name,
                             fmt::join(option.choices, " "));
    }
  return cases + fmt::format("  '{} '*\" $COMP_CWORD -\"*) offers='{}' ;;\n", command.name, names);
}

} // namespace

std::string bashCompletion(const Syntax& syntax) {
  std::vector<std::string> commands;
  std::string cases;
  for (const CommandSyntax& command : syntax.commands) {
    commands.push_back(command.name);
    cases += casesOf(command);
  }
  return fmt::format(script, fmt::arg("commands", fmt::join(commands, " ")),
                     fmt::arg("cases", cases));
}

} // namespace cruller::cli
