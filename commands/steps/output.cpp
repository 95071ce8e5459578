#include "commands/steps/output.h"

#include <filesystem>
#include <map>
#include <sstream>
#include <string_view>

#include "commands/steps/fail_on.h"
#include "commands/steps/files.h"
#include "commands/steps/flags.h"
#include "commands/steps/inputs.h"
#include "commands/steps/live_cluster.h"
#include "doc/text_writer.h"
#include "page/kubectl_flags.h"
#include "render/write_outcome.h"

namespace ksched::commands {
namespace {

bool isReport(OutputForm form) {
  return form == OutputForm::Github || form == OutputForm::Markdown || form == OutputForm::Unified;
}

// CI systems want a path from the checkout's root, and can do nothing with a pipe's name.
Symbol annotatedPath(Symbol file) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (!fs::is_regular_file(file.text(), error)) return {};
  const fs::path path = fs::path(file.text()).lexically_normal();
  const fs::path relative = path.lexically_relative(fs::current_path(error));
  return Symbol((relative.empty() || *relative.begin() == ".." ? path : relative).string());
}

render::Report locatedReport(const Results& results) {
  render::Report report = results.report();
  std::map<Symbol, Symbol, ByText> paths;
  for (render::Check& check : report.checks) {
    const auto [path, isNew] = paths.try_emplace(check.origin.file);
    if (isNew) path->second = annotatedPath(check.origin.file);
    check.origin.file = path->second;
  }
  return report;
}

void printData(const Results& results, doc::Format format, const Stream& out) {
  const auto write = [&](doc::Writer& writer) {
    KubectlFlagsWriter flagged(writer, out.kubectlFlags);
    results.writeData(out.kubectlFlags.empty() ? writer : flagged);
  };
  doc::stream(format, write, [&](std::string_view bytes) { out.write(bytes); });
}

void checkJunitPath(const Invocation& invocation) {
  const std::string path = invocation.value(kJunit);
  if (path == "-") throw InputError("--junit needs a file: standard output has the results");
  checkIsNoInput(invocation, path, kJunit.name);
  // A Test, or a file that one names, is an input that no flag shows.
  if (hasContent(path) && !path.ends_with(".xml") && !readFile(path).starts_with('<')) {
    throw InputError(concat(path, ": not replaced, as it is no XML report; give --junit another file"));
  }
}

void printUnified(const Stream& out, const std::string& patch) {
  // Anywhere but on a terminal it may be on its way to `patch`, which needs the file's own bytes.
  if (!out.terminal.colour && out.terminal.width == 0) return out.write(patch);
  Page page = out.page();
  for (const std::string_view line : split(patch, "\n")) {
    const Style kept = line.starts_with('+') ? Style::Good : Style::Plain;
    if (!line.empty()) page.line({line, line.starts_with('-') ? Style::Bad : kept});
  }
}

}  // namespace

void printResults(const Invocation& invocation, const Results& results) {
  const OutputForm form = outputForm(invocation);
  const Stream& out = invocation.out;
  // First, because a reader of standard output may close it and so end the process.
  if (invocation.has(kJunit)) {
    checkJunitPath(invocation);
    std::ostringstream xml;
    render::writeJunit(xml, locatedReport(results));
    writeFile(invocation.value(kJunit), xml.view());
  }
  switch (form) {
    case OutputForm::Text:
    case OutputForm::Wide: {
      Page page = out.page();
      results.printText(page, form == OutputForm::Wide);
      if (const std::string source = describe(invocation.live); !source.empty()) {
        out.page().paragraph({concat("Read from ", source, '.'), Style::Dim});
      }
      return;
    }
    case OutputForm::Json:
      return printData(results, doc::Format::Json, out);
    case OutputForm::Yaml:
      return printData(results, doc::Format::Yaml, out);
    case OutputForm::Github:
      return render::writeGithub(*out.bytes, locatedReport(results));
    case OutputForm::Markdown:
      return render::writeMarkdown(*out.bytes, results.report());
    case OutputForm::Unified:
      return printUnified(out, results.unified());
  }
}

void checkReportIsAsked(const Invocation& invocation) {
  const OutputForm form = outputForm(invocation);
  if (!invocation.has(kFailOn) && (isReport(form) || invocation.has(kJunit))) {
    throw InputError(concat(invocation.has(kJunit) ? "--junit" : concat("-o ", nameOf(form)),
                            " reports what --fail-on checks: add --fail-on unschedulable"));
  }
}

Exit printOutcome(Session& session, outcome::Outcome& outcome, const PrintText& printText) {
  const Invocation& invocation = session.invocation();
  checkReportIsAsked(invocation);
  FailOn failOn(session, outcome);
  failOn.explainFailures(session, outcome);
  printResults(invocation, {.printText = printText,
                            .writeData = [&](doc::Writer& out) { render::writeOutcome(out, outcome); },
                            .report = [&] { return failOn.report(); },
                            .unified = [&] { return failOn.unified(); }});
  return failOn.conclude(outputForm(invocation) == OutputForm::Text || outputForm(invocation) == OutputForm::Wide);
}

std::string plainText(const std::function<void(Page&)>& print) {
  std::ostringstream text;
  Page page(text, {});
  print(page);
  return std::move(text).str();
}

}  // namespace ksched::commands
