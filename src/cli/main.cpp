// The command line of `cruller`. Only this file knows CLI11.
#include "cli/Commands.h"
#include "cli/Syntax.h"
#include "support/Log.h"
#include "support/Settings.h"
#include "support/Text.h"

#include <CLI/CLI.hpp>

#include <memory>

using namespace cruller;

namespace {

/// What the chosen subcommand does.
using Action = std::function<int()>;

/// Sets `action` when the subcommand is the one given.
CLI::App* addCommand(CLI::App& app, Action& action, const char* name, const char* description,
                     Action body) {
  return app.add_subcommand(name, description)->callback([&action, body] { action = body; });
}

/// The arguments of every subcommand that starts an application.
struct Application {
  std::string device;
  std::vector<std::string> command;
};

void addApplication(CLI::App& command, Application& application) {
  command.add_option("--device", application.device, "Offer only this kind of device")
      ->check(CLI::IsMember({"cpu", "cuda"}));
  command.add_option("APP", application.command, "The program and its arguments, after --")
      ->required();
  command.positionals_at_end();
}

void addRun(CLI::App& app, Action& action) {
  auto application = std::make_shared<Application>();
  auto* command =
      addCommand(app, action, "run", "Run a program with Cruller as its only platform", [=] {
        cli::selectCruller(application->device);
        return cli::execute(application->command);
      });
  addApplication(*command, *application);
}

void addDebug(CLI::App& app, Action& action, const std::vector<std::string>& debuggerOptions) {
  auto application = std::make_shared<Application>();
  auto checks = std::make_shared<bool>();
  auto kernels = std::make_shared<std::vector<std::string>>();
  auto* command =
      addCommand(app, action, "debug", "Run a program under gdb, with the `cl` commands", [=] {
        return cli::debug(
            {application->device, *kernels, debuggerOptions, application->command, *checks});
      });
  command->add_option("--kernel", *kernels, "Debug this kernel, and leave others at full speed")
      ->type_name("NAME")
      ->allow_extra_args(false);
  command->add_flag("--check", *checks, "Run the checker, and stop at each of its findings");
  addApplication(*command, *application);
  command->footer("Other options before --, such as -batch and -ex, go to the debugger.");
}

void addCheck(CLI::App& app, Action& action) {
  auto words = std::make_shared<std::vector<std::string>>();
  auto json = std::make_shared<std::string>();
  auto* command =
      addCommand(app, action, "check", "Run a program, and find the bugs in its kernels", [=] {
        cli::selectCruller("cpu");
        return cli::runChecker(*json, *words);
      });
  command
      ->add_option("--json", *json,
                   "Write the findings to this file too; %r stands for the MPI rank")
      ->type_name("FILE");
  command->add_option("APP", *words, "The program and its arguments, after --")->required();
  command->positionals_at_end();
}

void addTrace(CLI::App& app, Action& action) {
  auto application = std::make_shared<Application>();
  auto output =
      std::make_shared<std::string>(mpiRank() ? "cruller-trace-%r.json" : "cruller-trace.json");
  auto* command =
      addCommand(app, action, "trace", "Run a program, and write a timeline for Perfetto", [=] {
        cli::selectCruller(application->device);
        return cli::trace(*output, application->command);
      });
  command
      ->add_option("-o,--output", *output,
                   "The file to write, in place of cruller-trace.json; %p stands for a process id, "
                   "and %r for the MPI rank")
      ->type_name("FILE");
  addApplication(*command, *application);
}

void addBuild(CLI::App& app, Action& action) {
  auto arguments = std::make_shared<cli::BuildArguments>();
  auto* command = addCommand(app, action, "build", "Build a program binary", [=, &app] {
    arguments->options = app.get_subcommand("build")->remaining();
    return cli::build(*arguments);
  });
  command->add_option("FILE", arguments->input, "OpenCL C, C++ for OpenCL or SPIR-V")->required();
  command->add_option("-o,--output", arguments->output, "The binary to write")->type_name("FILE");
  command->add_option("--target", arguments->target, "host, x86-64, x86-64-v2..4, or sm_NN")
      ->type_name("NAME");
  command->add_flag("--object", arguments->compileOnly, "Compile only, for clLinkProgram");
  command->add_flag("--explain", arguments->explain, "Print what the optimiser did");
  command->allow_extras()->footer("Options of clBuildProgram, such as -DN=4, may follow FILE.");
}

void addInspect(CLI::App& app, Action& action) {
  auto path = std::make_shared<std::string>();
  auto asJson = std::make_shared<bool>();
  auto* command =
      addCommand(app, action, "inspect", "Print a binary's kernels, arguments and notes",
                 [=] { return cli::inspect(*path, *asJson); });
  command->add_option("FILE", *path, "A program binary")->required();
  command->add_flag("--json", *asJson, "Print all of the notes as JSON");
}

void addCache(CLI::App& app, Action& action) {
  auto clear = std::make_shared<bool>();
  addCommand(app, action, "cache", "Show what the cache holds", [=] {
    return *clear ? cli::clearCache() : cli::showCache();
  })->add_flag("--clear", *clear, "Delete all of it");
}

cli::OptionSyntax syntaxOf(const CLI::Option& option) {
  cli::OptionSyntax syntax{.description = option.get_description()};
  for (const std::string& name : option.get_snames()) syntax.names.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) syntax.names.push_back("--" + name);
  // A set of choices shows only there, as in TEXT:{cpu,cuda}.
  const std::string type = option.get_type_name();
  syntax.value = option.get_positional() ? option.get_name(true) : type;
  if (const size_t open = type.find('{'); open != type.npos) {
    const std::string list = type.substr(open + 1, type.find('}') - open - 1);
    for (std::string_view choice : split(list, ',')) syntax.choices.emplace_back(choice);
  }
  return syntax;
}

cli::Syntax syntaxOf(const CLI::App& app) {
  cli::Syntax syntax{app.version(), app.get_description()};
  for (const CLI::App* command : app.get_subcommands({})) {
    auto& added = syntax.commands.emplace_back(
        cli::CommandSyntax{command->get_name(), command->get_description(), command->get_footer()});
    for (const CLI::Option* option : command->get_options())
      if (option != command->get_help_ptr()) added.options.push_back(syntaxOf(*option));
    added.runsApplication = command->get_option_no_throw("APP") != nullptr;
  }
  return syntax;
}

void addText(CLI::App& app, Action& action, const char* name, const char* description,
             const std::function<std::string()>& text) {
  addCommand(app, action, name, description, [=] {
    fmt::print("{}", text());
    return EXIT_SUCCESS;
  });
}

} // namespace

int main(int argc, char** argv) {
  CLI::App app("Run, debug, check and trace OpenCL programs", "cruller");
  app.set_version_flag("--version", "Cruller " CRULLER_VERSION);
  app.require_subcommand(1)->failure_message(CLI::FailureMessage::help);
  std::vector<std::string> words(argv + 1, argv + argc), debuggerOptions;
  if (!words.empty() && words[0] == "debug") debuggerOptions = cli::takeDebuggerOptions(words);

  Action action;
  addRun(app, action);
  addDebug(app, action, debuggerOptions);
  addCheck(app, action);
  addTrace(app, action);
  addBuild(app, action);
  addInspect(app, action);
  addCommand(app, action, "doctor", "Say what is installed and usable, and why not", cli::doctor);
  addCache(app, action);
  addText(app, action, "settings", "List the CRULLER_* environment variables", settingsReference);
  addText(app, action, "manual", "Print the manual page, in roff",
          [&] { return cli::manualPage(syntaxOf(app)); });
  addText(app, action, "completion", "Print the completion script for bash",
          [&] { return cli::bashCompletion(syntaxOf(app)); });
  try {
    app.parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::ParseError& error) {
    return app.exit(error);
  }

  try {
    // An application's driver reads the settings itself, and would repeat every complaint.
    if (!app.get_subcommands().front()->get_option_no_throw("APP")) log::start();
    return action();
  } catch (const std::exception& error) {
    fmt::print(stderr, "cruller: {}\n", error.what());
    return EXIT_FAILURE;
  }
}
