#include "binary/BuildOptions.h"

#include <algorithm>

namespace cruller::binary {
namespace {

enum class Scope { Compiler, Linker, Both };

struct Flag {
  std::string_view name;
  bool BuildOptions::* member;
  Scope scope;
};

constexpr Flag flags[] = {
    {"-debug", &BuildOptions::debug, Scope::Both},
    {"-g", &BuildOptions::lineTables, Scope::Both},
    {"-cl-opt-disable", &BuildOptions::optDisable, Scope::Compiler},
    {"-cl-kernel-arg-info", &BuildOptions::kernelArgInfo, Scope::Compiler},
    {"-cl-uniform-work-group-size", &BuildOptions::uniformWorkGroupSize, Scope::Compiler},
    {"-cl-no-subgroup-ifp", &BuildOptions::noSubgroupIfp, Scope::Both},
    {"-cl-strict-aliasing", &BuildOptions::strictAliasing, Scope::Compiler},
    {"-cl-single-precision-constant", &BuildOptions::singlePrecisionConstant, Scope::Compiler},
    {"-cl-denorms-are-zero", &BuildOptions::denormsAreZero, Scope::Both},
    {"-cl-fp32-correctly-rounded-divide-sqrt", &BuildOptions::correctlyRoundedDivideSqrt,
     Scope::Compiler},
    {"-cl-mad-enable", &BuildOptions::madEnable, Scope::Compiler},
    {"-cl-no-signed-zeros", &BuildOptions::noSignedZeros, Scope::Both},
    // As the specification spelt the linker's option until OpenCL 2.2.
    {"-cl-no-signed-zeroes", &BuildOptions::noSignedZeros, Scope::Both},
    {"-cl-unsafe-math-optimizations", &BuildOptions::unsafeMathOptimizations, Scope::Both},
    {"-cl-finite-math-only", &BuildOptions::finiteMathOnly, Scope::Both},
    {"-cl-fast-relaxed-math", &BuildOptions::fastRelaxedMath, Scope::Both},
    {"-create-library", &BuildOptions::createLibrary, Scope::Linker},
    {"-enable-link-options", &BuildOptions::enableLinkOptions, Scope::Linker},
};

constexpr std::string_view standards[] = {"CL1.0", "CL1.1", "CL1.2",    "CL2.0",
                                          "CL3.0", "CLC++", "CLC++1.0", "CLC++2021"};

bool isSpace(char c) { return std::string_view(" \t\n\v\f\r").find(c) != std::string_view::npos; }

/// Double quotes group, and are dropped. Single ones are text, as in -DSEPARATOR=','. A backslash
/// escapes a quote, a space or itself, and otherwise stays.
std::vector<std::string> splitWords(std::string_view text) {
  std::vector<std::string> words;
  bool inWord = false;
  bool quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    char c = text[i];
    if (!quoted && isSpace(c)) {
      inWord = false;
      continue;
    }
    if (!inWord) words.emplace_back();
    inWord = true;
    char next = i + 1 < text.size() ? text[i + 1] : '\0';
    bool escapable = next == '"' || next == '\\' || (!quoted && (next == '\'' || next == ' '));
    if (c == '\\' && escapable)
      words.back() += text[++i];
    else if (c == '"')
      quoted = !quoted;
    else
      words.back() += c;
  }
  if (quoted) throw InvalidOptions("the options lack a closing \"");
  return words;
}

class Parser {
public:
  Parser(std::string_view text, BuildStep step) : words_(splitWords(text)), step_(step) {}

  BuildOptions run() {
    while (next_ < words_.size()) {
      const std::string& word = words_[next_++];
      if (!takeFlag(word) && !takeCompilerOption(word))
        throw InvalidOptions("'" + word + "' is not an option of the " +
                             (step_ == BuildStep::Link ? "linker" : "compiler"));
    }
    if (options_.enableLinkOptions && !options_.createLibrary)
      throw InvalidOptions("-enable-link-options needs -create-library");

    if (options_.fastRelaxedMath) options_.finiteMathOnly = options_.unsafeMathOptimizations = true;
    if (options_.unsafeMathOptimizations) options_.noSignedZeros = options_.madEnable = true;
    return std::move(options_);
  }

private:
  bool takeFlag(std::string_view word) {
    const Flag* flag = std::ranges::find(flags, word, &Flag::name);
    Scope other = step_ == BuildStep::Link ? Scope::Compiler : Scope::Linker;
    if (flag == std::end(flags) || flag->scope == other) return false;
    options_.*flag->member = true;
    return true;
  }

  bool takeCompilerOption(const std::string& word) {
    if (step_ == BuildStep::Link) return false;
    if (word.starts_with("-D") || word.starts_with("-U"))
      options_.macros.push_back(word.substr(0, 2) + valueOf(word));
    else if (word.starts_with("-I"))
      options_.includeDirectories.push_back(valueOf(word));
    else if (word == "-w" || (word.starts_with("-W") && word.size() > 2))
      options_.warnings.push_back(word);
    else if (word.starts_with("-cl-std="))
      setStandard(word.substr(word.find('=') + 1));
    else
      return false;
    return true;
  }

  /// Of a one-letter option: the rest of its word, or else the next word.
  std::string valueOf(const std::string& word) {
    if (word.size() > 2) return word.substr(2);
    if (next_ == words_.size() || words_[next_].empty())
      throw InvalidOptions(word + " lacks its value");
    return words_[next_++];
  }

  void setStandard(std::string name) {
    if (name.starts_with("cl")) name.replace(0, 2, "CL");
    if (name.starts_with("CLc++")) name[2] = 'C';
    if (std::ranges::count(standards, name) == 0)
      throw InvalidOptions("-cl-std=" + name +
                           " names no version of OpenCL C or of C++ for OpenCL");
    options_.standard = std::move(name);
  }

  std::vector<std::string> words_;
  size_t next_ = 0;
  BuildStep step_;
  BuildOptions options_;
};

} // namespace

BuildOptions BuildOptions::parse(std::string_view text, BuildStep step) {
  return Parser(text, step).run();
}

} // namespace cruller::binary
