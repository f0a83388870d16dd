// The command line of `cruller`. Only this file knows CLI11.
#include "cli/Commands.h"
#include "support/Log.h"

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

void addBuild(CLI::App& app, Action& action) {
  auto arguments = std::make_shared<cli::BuildArguments>();
  auto* command = addCommand(app, action, "build", "Build a program binary", [=, &app] {
    arguments->options = app.get_subcommand("build")->remaining();
    return cli::build(*arguments);
  });
  command->add_option("FILE", arguments->input, "OpenCL C source")->required();
  command->add_option("-o,--output", arguments->output, "The binary to write");
  command->add_option("--target", arguments->target, "host, x86-64, x86-64-v2..4, or sm_NN");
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

} // namespace

int main(int argc, char** argv) {
  CLI::App app("Cruller: the OpenCL driver that you can debug", "cruller");
  app.set_version_flag("--version", "Cruller " CRULLER_VERSION);
  app.require_subcommand(1)->failure_message(CLI::FailureMessage::help);
  Action action;
  addRun(app, action);
  addBuild(app, action);
  addInspect(app, action);
  addCommand(app, action, "doctor", "Say what is installed and usable, and why not", cli::doctor);
  addCache(app, action);
  CLI11_PARSE(app, argc, argv);

  try {
    log::start();
    return action();
  } catch (const std::exception& error) {
    fmt::print(stderr, "cruller: {}\n", error.what());
    return EXIT_FAILURE;
  }
}
