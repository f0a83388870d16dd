#include "cli/Syntax.h"

#include <fmt/format.h>

namespace cruller::cli {
namespace {

/// One line of plain text, with `code` in bold.
std::string roff(std::string_view text) {
  std::string line = "\\&";
  bool isCode = false;
  for (char c : text) switch (c) {
    case '`': line += (isCode = !isCode) ? "\\fB" : "\\fR"; break;
    case '-': line += "\\-"; break;
    case '\\': line += "\\e"; break;
    default: line += c;
    }
  return line + '\n';
}

std::string item(std::string_view term, std::string_view description) {
  return ".TP\n" + roff(term) + roff(description);
}

std::string usageOf(const OptionSyntax& option, std::string_view betweenNames) {
  const std::string value =
      option.choices.empty() ? option.value : fmt::to_string(fmt::join(option.choices, "|"));
  if (option.names.empty()) return value;
  return fmt::format("`{}`{}{}", fmt::join(option.names, betweenNames), value.empty() ? "" : " ",
                     value);
}

std::string synopsisOf(const CommandSyntax& command) {
  std::string text = "`cruller " + command.name + '`';
  for (const OptionSyntax& option : command.options)
    if (!option.names.empty())
      text += " [" + usageOf(option, "|") + ']';
    else
      text += command.runsApplication ? " `--` " + option.value + "..." : ' ' + option.value;
  return roff(text) + ".br\n";
}

std::string sectionOf(const CommandSyntax& command) {
  std::string text = ".SS " + command.name + '\n' + roff(command.description + '.');
  if (!command.footer.empty()) text += roff(command.footer);
  for (const OptionSyntax& option : command.options)
    text += item(usageOf(option, ", "), option.description + '.');
  return text;
}

std::string settingItem(std::string_view variable, std::string_view values,
                        std::string_view fallback, std::string_view description) {
  return item(fmt::format("`{}`: {}", variable, values), description) +
         (fallback.empty() ? "" : roff(fmt::format("The default is `{}`.", fallback)));
}

} // namespace

std::string manualPage(const Syntax& syntax) {
  std::string page =
      fmt::format(".TH CRULLER 1 \"\" \"{}\"\n.nh\n.ad l\n.SH NAME\ncruller \\- {}\n",
                  syntax.version, syntax.description);
  page += ".SH SYNOPSIS\n";
  for (const CommandSyntax& command : syntax.commands) page += synopsisOf(command);
  page += ".SH COMMANDS\n";
  for (const CommandSyntax& command : syntax.commands) page += sectionOf(command);
  page += ".SH ENVIRONMENT\n";
#define SETTING(type, member, ...) page += settingItem(__VA_ARGS__);
#include "support/Settings.def"
#undef SETTING
  return page + ".SH SEE ALSO\n" +
         roff("`gdb`(1), `clinfo`(1), and the manual in `share/doc/cruller` of the installation.");
}

} // namespace cruller::cli
