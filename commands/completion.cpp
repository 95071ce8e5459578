#include "commands/cli/invocation.h"
#include "commands/commands.h"
#include "commands/completion/completion_scripts.h"

namespace ksched::commands {
namespace {

Exit runCompletion(const Invocation& invocation) {
  const std::string& shell = invocation.arguments.front();
  invocation.out.write(shell == "bash" ? kBashCompletion : shell == "zsh" ? kZshCompletion : kFishCompletion);
  return Exit::Done;
}

}  // namespace

Command completionCommand() {
  return {
      .name = "completion",
      .summary = "Print the script that makes a shell complete these commands",
      .description =
          "Tab then completes commands, flags and their values, and the pending pods, gangs, vpods, nodes and "
          "namespaces of the snapshot that -f names on the line. With no -f, or with --live, it asks the live cluster, "
          "and gives up in silence after two seconds, or after the --request-timeout on the line.",
      .argument = {.name = "SHELL",
                   .value = Value::Choice,
                   .choices = "bash|zsh|fish",
                   .required = true,
                   .help = "bash, zsh or fish"},
      .examples = {{"In ~/.bashrc", "source <(kschedctl completion bash)"},
                   {"In ~/.zshrc, after compinit", "source <(kschedctl completion zsh)"},
                   {"For fish", "kschedctl completion fish > ~/.config/fish/completions/kschedctl.fish"}},
      .run = runCompletion,
  };
}

}  // namespace ksched::commands
