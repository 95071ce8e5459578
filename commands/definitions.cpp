#include "commands/cli/help.h"
#include "commands/cli/invocation.h"
#include "commands/commands.h"
#include "diff/schema.h"
#include "doc/text_writer.h"
#include "load/kinds.h"

namespace ksched::commands {
namespace {

void writeTerm(doc::Writer& out, std::string_view term, std::string_view text) {
  out.array([&] {
    out.value(term);
    out.value(text);
  });
}

void writeDefinition(doc::Writer& out, const Command& command) {
  out.field("name", fullName(command));
  out.field("aliases", command.aliases);
  out.field("usage", usageOf(command));
  out.field("summary", command.summary);
  out.field("description", command.description);
  out.key("arguments").array([&] {
    if (!command.argument.name.empty()) writeTerm(out, command.argument.name, command.argument.help);
  });
  out.key("flags").array([&] {
    for (const Flag& flag : command.flags) writeTerm(out, synopsisOf(flag), helpOf(flag));
  });
  out.key("examples").array([&] {
    for (const Example& example : examplesOf(command)) writeTerm(out, example.purpose, example.line);
  });
  out.key("exitStatuses").array([&] {
    for (const auto& [status, when] : exitStatusesOf(command)) writeTerm(out, concat(static_cast<int>(status)), when);
  });
  out.key("commands").array([&] {
    for (const Command* inner : subcommandsOf(command)) out.object([&] { writeDefinition(out, *inner); });
  });
}

Exit runDefinitions(const Invocation& invocation) {
  std::string json;
  const std::unique_ptr<doc::Writer> out = doc::makeWriter(doc::Format::Json, json);
  out->object([&] {
    out->key("program").object([&] { writeDefinition(*out, program()); });
    diff::writeOutcomeSchema(out->key("outcomeSchema"));
    out->field("dumpCommand", load::dumpCommand());
    out->field("configMaps", load::configMapNames([](const api::Kind& /*kind*/) { return true; }));
    out->key("servedKinds").array([&] {
      for (const api::Kind* kind : load::servedKinds()) writeTerm(*out, kind->group(), kind->resource);
    });
  });
  invocation.out.write(json);
  return Exit::Done;
}

}  // namespace

Command definitionsCommand() {
  return {.name = "__definitions",
          .isHidden = true,
          .summary = "Print what scripts/generate makes the manual, the Outcome's schema and the ClusterRole from",
          .run = runDefinitions};
}

}  // namespace ksched::commands
