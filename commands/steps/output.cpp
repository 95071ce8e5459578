#include "commands/steps/output.h"

#include <filesystem>
#include <map>
#include <optional>
#include <ostream>
#include <sstream>

#include "commands/steps/fail_on.h"
#include "commands/steps/files.h"
#include "commands/steps/flags.h"
#include "render/write_outcome.h"

namespace ksched::commands {
namespace {

bool isReportForm(std::string_view form) { return form == "github" || form == "markdown" || form == "unified"; }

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

void printUnified(const Stream& out, const std::string& patch) {
  // Anywhere but on a terminal it may be on its way to `patch`, which needs the file's own bytes.
  if (!out.terminal.colour && out.terminal.width == 0) {
    *out.bytes << patch;
    return;
  }
  render::Page page = out.page();
  for (const std::string_view line : split(patch, "\n")) {
    const render::Style kept = line.starts_with('+') ? render::Style::Good : render::Style::Plain;
    if (!line.empty()) page.line({line, line.starts_with('-') ? render::Style::Bad : kept});
  }
}

}  // namespace

void printResults(const Invocation& invocation, const Results& results) {
  const std::string form = invocation.value(kOutput);
  std::ostream& out = *invocation.out.bytes;
  // First, because a reader of standard output may close it and so end the process.
  if (invocation.has(kJunit)) {
    if (invocation.value(kJunit) == "-") throw InputError("--junit needs a file: standard output has the results");
    std::ostringstream xml;
    render::writeJunit(xml, locatedReport(results));
    writeFile(invocation.value(kJunit), xml.view());
  }
  if (form == "json" || form == "yaml") {
    std::string bytes;
    results.writeData(*doc::makeWriter(form == "json" ? doc::Format::Json : doc::Format::Yaml, bytes));
    out << bytes;
  } else if (form == "github") {
    render::writeGithub(out, locatedReport(results));
  } else if (form == "markdown") {
    render::writeMarkdown(out, results.report());
  } else if (form == "unified") {
    printUnified(invocation.out, results.unified());
  } else {
    render::Page page = invocation.out.page();
    results.printText(page, form == "wide");
  }
}

Exit printOutcome(const Session& session, const outcome::Outcome& outcome, const PrintText& printText) {
  const Invocation& invocation = session.invocation();
  const std::string form = invocation.value(kOutput);
  if (!invocation.has(kFailOn) && (isReportForm(form) || invocation.has(kJunit))) {
    throw InputError(concat(invocation.has(kJunit) ? "--junit" : concat("-o ", form),
                            " reports what --fail-on checks: add --fail-on unschedulable"));
  }
  const FailOn failOn(session, outcome);
  printResults(invocation, {.printText = printText,
                            .writeData = [&](doc::Writer& out) { render::writeOutcome(out, outcome); },
                            .report = [&] { return failOn.report(); },
                            .unified = [&] { return failOn.unified(); }});
  return failOn.conclude();
}

render::Page prosePage(const Invocation& invocation) { return invocation.out.prosePage(); }

bool printsData(const Invocation& invocation) {
  return invocation.value(kOutput) == "json" || invocation.value(kOutput) == "yaml";
}

std::string plainText(const std::function<void(render::Page&)>& print) {
  std::ostringstream text;
  render::Page page(text, {});
  print(page);
  return std::move(text).str();
}

}  // namespace ksched::commands
