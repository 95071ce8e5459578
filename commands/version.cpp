#include "commands/commands.h"
#include "commands/steps/flags.h"
#include "commands/steps/output.h"
#include "release/release.h"
#include "render/write_outcome.h"

namespace ksched::commands {
namespace {

void printVersion(Page& page, bool /*wide*/) {
  page.line(concat("kschedctl ", KSCHEDCTL_VERSION));
  Table table{.columns = {{"KUBERNETES"}, {"RECORDED"}, {"EVIDENCE"}}};
  for (const release::ModelledRelease& row : release::modelledReleases()) {
    table.rows.push_back({toString(row.version), row.checked ? "yes" : "no", row.evidence});
  }
  page.gap();
  page.table(table);
}

void writeVersion(doc::Writer& out) {
  out.object([&] {
    render::writeKind(out, "Version");
    out.field("version", std::string_view(KSCHEDCTL_VERSION));
    out.key("releases").array([&] {
      for (const release::ModelledRelease& row : release::modelledReleases()) {
        out.object([&] {
          out.field("kubeVersion", toString(row.version));
          out.field("checked", row.checked);
          out.field("evidence", row.evidence);
        });
      }
    });
  });
}

Exit runVersion(const Invocation& invocation) {
  printResults(invocation, {.printText = printVersion, .writeData = writeVersion});
  return Exit::Done;
}

}  // namespace

Command versionCommand() {
  return {
      .name = "version",
      .summary = "Print the version, and the Kubernetes releases that it models",
      .description = "A release is either checked against recordings of the real scheduler, or follows its source.",
      .flags = {kPlainOutput},
      .examples = {{"Is my release checked against recordings?", "kschedctl version"}},
      .run = runVersion,
  };
}

}  // namespace ksched::commands
