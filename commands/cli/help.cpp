#include "commands/cli/help.h"

#include "base/text.h"

namespace ksched::commands {
namespace {

constexpr std::size_t kHelpIndent = 2;

void printHeading(Page& page, std::string_view heading) {
  page.gap();
  page.line({heading, Style::Bold});
}

void printSubcommands(Page& page, const Command& group) {
  Table table{.columns = {{}, {}}};
  for (const Command* command : subcommandsOf(group)) table.rows.push_back({command->lastWord(), command->summary});
  if (table.rows.empty()) return;
  printHeading(page, "Commands:");
  page.table(table, kHelpIndent);
}

void printExamples(Page& page, const std::vector<Example>& examples) {
  if (!examples.empty()) printHeading(page, "Examples:");
  for (const Example& example : examples) {
    page.line({concat("# ", example.purpose), Style::Dim}, kHelpIndent);
    page.line(example.line, kHelpIndent);
    page.gap();
  }
}

void printFlags(Page& page, const Command& command) {
  if (!command.argument.name.empty()) {
    printHeading(page, "Arguments:");
    page.table({.columns = {{}, {}}, .rows = {{command.argument.name, command.argument.help}}}, kHelpIndent);
  }
  if (!command.flags.empty()) printHeading(page, "Flags:");
  std::vector<std::string> borrowed;
  for (const Flag& flag : command.flags) {
    if (flag.asInKubectl) {
      borrowed.push_back(concat("--", flag.name));
      continue;
    }
    page.line(synopsisOf(flag), kHelpIndent);
    page.paragraph(helpOf(flag), 3 * kHelpIndent);
  }
  if (borrowed.empty()) return;
  printHeading(page, "As in kubectl:");
  page.paragraph(join(borrowed, ", "), kHelpIndent);
}

void printExitStatus(Page& page, const Command& command) {
  Table table{.columns = {{}, {}}};
  for (const auto& [status, when] : exitStatusesOf(command)) {
    table.rows.push_back({concat(static_cast<int>(status)), when});
  }
  printHeading(page, "Exit status:");
  page.table(table, kHelpIndent);
}

}  // namespace

std::string fullName(const Command& command) {
  return command.isProgram() ? "kschedctl" : concat("kschedctl ", command.name);
}

std::string usageOf(const Command& command) {
  if (command.isGroup()) return concat(fullName(command), " COMMAND [flags]");
  const Argument& argument = command.argument;
  std::string usage = fullName(command);
  if (!argument.name.empty()) {
    const std::string name =
        concat(argument.choices.empty() ? argument.name : argument.choices, argument.repeatable ? "..." : "");
    usage += argument.required ? concat(' ', name) : concat(" [", name, ']');
  }
  return command.flags.empty() ? usage : usage + " [flags]";
}

std::string synopsisOf(const Flag& flag) {
  const std::string_view value = flag.choices.empty() ? flag.valueName : flag.choices;
  return concat(flag.letter != 0 ? concat('-', flag.letter, ", ") : "", "--", flag.name, value.empty() ? "" : " ",
                value);
}

std::string helpOf(const Flag& flag) {
  return concat(flag.help, flag.repeatable ? " (repeatable)" : "",
                flag.fallback.empty() ? "" : concat(" (default ", flag.fallback, ')'));
}

std::vector<Example> examplesOf(const Command& command) {
  std::vector<Example> examples = command.examples;
  for (const Command* inner : subcommandsOf(command)) {
    const std::vector<Example> own = examplesOf(*inner);
    if (!own.empty()) examples.push_back(own.front());
  }
  return examples;
}

std::vector<std::pair<Exit, std::string_view>> exitStatusesOf(const Command& command) {
  std::vector<std::pair<Exit, std::string_view>> statuses{{Exit::Done, "done"}};
  if (!command.exitsWithOne.empty()) statuses.emplace_back(Exit::Difference, command.exitsWithOne);
  statuses.emplace_back(Exit::Trouble, "bad usage or bad input");
  return statuses;
}

void printHelp(Page& page, const Command& command) {
  page.paragraph(concat(command.summary, '.'));
  for (const std::string_view paragraph : split(command.description, "\n")) {
    page.gap();
    if (!paragraph.empty()) page.paragraph(paragraph);
  }
  printHeading(page, "Usage:");
  page.line(usageOf(command), kHelpIndent);
  if (!command.isGroup()) {
    printExamples(page, command.examples);
    printFlags(page, command);
    printExitStatus(page, command);
    return;
  }
  printSubcommands(page, command);
  printExamples(page, examplesOf(command));
  page.gap();
  page.line(concat("Run '", fullName(command), " COMMAND --help' for a command's flags."));
}

}  // namespace ksched::commands
